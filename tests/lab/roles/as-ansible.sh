#!/bin/bash
# Takes converge's command line and runs $REFERENCE_PLAYBOOK, so that the roles' tests can be run with real Ansible.
set -uo pipefail

arguments=() verifies=''
while (($#)); do
    case $1 in
    verify) verifies=1 arguments+=(--check --diff) ;;
    -t) arguments+=(--limit "$2" -e "target=$2") && shift ;;
    *) arguments+=("$1") ;;
    esac
    shift
done

output=$("$REFERENCE_PLAYBOOK" "${arguments[@]}" 2>&1)
status=$?
echo "$output"
[[ $status == 0 && $verifies && $output =~ \ changed=[1-9] ]] && exit 6
exit $status
