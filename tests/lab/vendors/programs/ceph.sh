#!/bin/bash
# Stands in for Ceph's client. $SHARED/ceph-health has a line for each warning: its code and its text.
# shellcheck source=tests/lab/vendors/programs/shared.sh
. /usr/local/lib/lab-vendors/programs/shared.sh

warnings() {
    [[ ! -e $SHARED/noout ]] || echo 'OSDMAP_FLAGS noout flag(s) set'
    [[ ! -e $SHARED/ceph-health ]] || cat $SHARED/ceph-health
}

ceph() {
    local flags=sortbitwise,recovery_deletes status=HEALTH_OK
    [[ -e ${CEPH_CONF:-/etc/ceph/ceph.conf} ]] || { echo 'Error initializing cluster client' >&2 && exit 1; }
    [[ ! -e $SHARED/noout ]] || flags=noout,$flags
    [[ -z $(warnings) ]] || status=HEALTH_WARN
    case $* in
    'osd dump') printf 'epoch 7\nflags %s\n' $flags ;;
    'osd dump --format json') printf '\n{"epoch":7,"flags":"%s"}\n' $flags ;;
    'osd set noout') : >$SHARED/noout && event noout on ;;
    'osd unset noout') rm $SHARED/noout && event noout off ;;
    'health detail') echo $status && warnings | sed 's/^/[WRN] /; s/ /: /2' ;;
    'health --format json')
        warnings | jq --raw-input --null-input --compact-output --arg status $status '{status: $status, mutes: [], checks: ([
            inputs | split(" ") | {(.[0]): {severity: "HEALTH_WARN", muted: false, summary: {message: (.[1:] | join(" ")), count: 1}}}
        ] | add // {})}'
        ;;
    *) echo 'Error EINVAL: invalid command' >&2 && exit 22 ;;
    esac
}

"${0##*/}" "$@"
