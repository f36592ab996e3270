#!/bin/bash
# A stand-in for VyOS's commands, after the pages "Command Line Interface" and "Command Scripting" of its manual.
#
# A configuration is a sorted file with a line for each leaf, and tabs between its words. A session is a copy of the
# active one, which stays until it is torn down. /opt/vyatta/schema has a pattern for each word of a path, then `=`
# or `+` for a leaf with one or many values, and their pattern.
#
# /config/broken makes commands misbehave: a line `save` or `commit` makes that do nothing, and `slow` makes `set` wait.
# With `session`, none can be opened.
export LC_ALL=C
umask 002
active=/config/active working=${SESSION-}

is_broken() { grep -qsx "$1" /config/broken; }
joined() { local IFS=$'\t'; echo "$*"; }
under() { P=$1 awk -v keep="$2" '(index($0 "\t", ENVIRON["P"] "\t") == 1) == keep' "$3"; }
store() { local sorted; sorted=$(sort -u); echo "$sorted" >"$1"; }
complain() { printf '\n'; printf '  %s\n' "$@"; printf '\n'; exit 0; }

# WORDS: prints `=` for a leaf with one value, and fails if the schema has no such path.
kind_of() {
    local patterns pattern kind words
    while read -ra patterns; do
        kind=node words=("$@")
        for pattern in "${patterns[@]}"; do
            if [[ $pattern == [=+] ]]; then kind=$pattern; continue; fi
            ((${#words[@]})) || { kind=node; break; }
            [[ ${words[0]} =~ ^($pattern)$ ]] || continue 2
            words=("${words[@]:1}")
        done
        ((${#words[@]})) || { echo "$kind"; return; }
    done </opt/vyatta/schema
    return 1
}

# As on VyOS, a session of another group spoils all later ones.
setupSession() {
    ! is_broken session || return
    [[ $(id -gn) == vyattacfg ]] || touch /config/spoilt
    [[ -e $working ]] || cp $active "$working"
}
teardownSession() { rm -f "$working" "$working.touched"; }
inSession() { [[ -f $working ]]; }
# It stays true when a later command undoes an earlier one.
sessionChanged() { [[ -e $working.touched ]]; }
discard() { cp $active "$working"; rm -f "$working.touched"; echo 'Changes have been discarded'; }

do_set() {
    local kind path
    [[ ! -e /config/spoilt ]] || complain 'Set failed'
    kind=$(kind_of "$@") || complain "Configuration path: [$*] is not valid" 'Set failed'
    path=$(joined "$@")
    [[ -z $(under "$path" 1 "$working") ]] || complain "Configuration path: [$*] already exists"
    [[ $kind == = ]] && old=${path%$'\t'*} || old=$path
    { under "$old" 0 "$working"; echo "$path"; } | store "$working"
    touch "$working.touched"
    while is_broken slow; do sleep 0.1; done
}

delete() {
    kind_of "$@" >/dev/null || complain "Configuration path: [$*] is not valid" 'Delete failed'
    [[ $(under "$(joined "$@")" 1 "$working") ]] || complain 'Nothing to delete (the specified node does not exist)'
    under "$(joined "$@")" 0 "$working" | store "$working"
    touch "$working.touched"
}

compare() {
    local base=$active
    [[ ${1-} != saved ]] || base=/config/config.boot
    if cmp -s $base "$working"; then
        printf 'No changes between working and %s configurations.\n\n' "${1-active}"
    else
        diff $base "$working" | sed -n 'y/\t/ /; s/^</-/p; s/^>/+/p' | sed '1i [edit]'
    fi
}

# As vyos-configd does, it opens the name of the session's output, even if that is `pipe:[7]`.
tell_session() {
    local name
    if name=$(readlink "/proc/${working##*/}/fd/1"); then (cd /tmp && cat >"$name"); else cat; fi
}

# A part that fails does not hold back the others.
commit() {
    local rule
    sessionChanged || { echo 'No configuration changes to commit'; return 1; }
    ! is_broken commit || return 0
    # shellcheck disable=SC2016 # A hash.
    sed -i 's/plaintext-password\t.*/encrypted-password\t$6$salt$newHash/' "$working"
    store "$working" <<<"$(<"$working")"
    while read -r rule; do
        [[ -z $(under "$rule"$'\ttranslation' 1 "$working") ]] || continue
        { under nat 0 "$working"; under nat 1 $active; } | store $active
        printf '\nDestination NAT configuration error in rule %s: translation requires address and/or port\n\n' "${rule##*$'\t'}" | tell_session
        printf '[[nat]] failed\nCommit failed\n'
        return 0
    done < <(under nat 1 "$working" | cut -f 1-4)
    cp "$working" $active
    rm "$working.touched"
    printf '2025-03-30 09:00:00 by %s via cli\n    %s\n' "$(id -un)" "${2-commit}" >>/config/commits
}

save() {
    echo "Saving configuration to '/config/config.boot'..."
    is_broken save || cp $active /config/config.boot
    echo Done
}

run() {
    case $* in
        'show configuration commands') sed "s/\t\([^\t]*\)$/ '\1'/; y/\t/ /; s/^/set /" $active ;;
        'show host name') under $'system\thost-name' 1 $active | cut -f 3 ;;
        'show system commit') awk '!/^ / { printf "%-3d ", n++ } 1' /config/commits ;;
        'show version')
            printf '%-18s%s\n' Version: 'VyOS 1.4.2' 'Release train:' sagitta 'Hardware vendor:' QEMU \
                'Hardware model:' 'Standard PC (i440FX + PIIX, 1996)' 'Hardware S/N:' EXAMPLE-0001
            ;;
        'show lldp neighbors') printf '%s\n' 'Device          Local     Proto  Cap   Port' 'switch.example  eth1      LLDP   B     ge-0/0/1' ;;
        'show lldp neighbors detail')
            printf '%s\n' 'LLDP neighbors:' 'Interface:    eth1, via: LLDP, RID: 1, Time: 0 day, 00:00:26' '  Chassis:' \
                '    SysName:      switch.example' '  Port:' '    PortDescr:    ge-0/0/1'
            ;;
        'reset conntrack')
            printf 'This will clear all currently tracked and expected connections. Continue? [y/N] '
            read -r answer
            [[ $answer != y ]] || { echo 'reset conntrack' >>/config/operations; echo 'Connection tracking table has been emptied'; }
            ;;
        *) printf '\n  Invalid command: %s [%s]\n\n' "$1" "${*:2}" ;;
    esac
}

command=$1
shift
case $command in
    set | delete | compare | commit | discard | save) inSession || complain "Invalid command: [$command]" ;;
esac
if [[ $command == set ]]; then do_set "$@"; else "$command" "$@"; fi
