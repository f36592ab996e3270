# shellcheck shell=bash
# The start of every script for VyOS's vbash. The functions come before VyOS's template, which makes aliases of
# `set`, `exit` and their abbreviations; they reach those through `eval`. Exit statuses mislead there, so a command
# has worked only if neither its words nor the session's state say otherwise.

# KIND TEXT: a record for the controller.
_cv_say() { printf '\0%s\0%s' "$1" "$2"; }
_cv_stop() { _cv_say "$@"; builtin exit 0; }

# COMMAND: runs one of VyOS's, and leaves its output in _cv_said.
_cv_do() { _cv_said=$(eval "$1" 2>&1 </dev/null); }

# COMMAND: as _cv_do, with what vyos-configd says meanwhile. That opens the name of this shell's output, anew for each
# of its scripts: a pipe has no name, and a plain file would be emptied each time.
_cv_do_and_listen() {
    local listener text
    if ! _cv_folder=$(mktemp -d) || ! mkfifo "$_cv_folder/out"; then
        _cv_do "$1"
        return
    fi
    exec {_cv_output}>&1 1<>"$_cv_folder/out"
    (
        exec <"$_cv_folder/out" >"$_cv_folder/heard" 2>&1 {_cv_output}>&-
        IFS= read -r -d '' text
        printf %s "$text"
    ) &
    listener=$!
    # A daemon that it starts must not keep the connection open.
    _cv_do "$1 {_cv_output}>&-"
    printf '\0'
    wait "$listener"
    exec >&"$_cv_output" {_cv_output}>&-
    _cv_said=$(cat "$_cv_folder/heard"; printf %s "$_cv_said")
}

_cv_configures='' _cv_folder=''
_cv_leave() {
    [[ -z $_cv_configures ]] || _cv_do discard
    cli-shell-api teardownSession
    [[ -z $_cv_folder ]] || rm -rf "$_cv_folder"
} >/dev/null 2>&1

# However the script ends, short of SIGKILL, no session stays open and nothing staged.
_cv_set_traps() {
    trap _cv_leave EXIT
    trap 'builtin exit 1' HUP INT PIPE TERM
}

_cv_configure() {
    _cv_configures=true
    eval configure >/dev/null </dev/null
    cli-shell-api inSession || _cv_stop failed 'VyOS did not open a configuration session'
    # Sessions are named by process ids, which come round again.
    ! cli-shell-api sessionChanged || _cv_do discard
}

# NUMBER COMMAND
_cv_stage() {
    _cv_do "$2"
    case $?:$_cv_said in
        *'Set failed'* | *'Delete failed'* | *' command: '* | *'is not valid'* | *'is ambiguous'*) ;;
        0: | *'already exists'* | *'Nothing to delete'*) return ;;
        0:*) _cv_say warning "$_cv_said"; return ;;
    esac
    _cv_say line "$1"
    _cv_stop failed "$_cv_said"
}

_cv_differs() {
    cli-shell-api sessionChanged || return
    _cv_do compare
    [[ $_cv_said != 'No changes'* ]]
}

# VyOS 1.3 says nothing if there is no difference.
_cv_is_unsaved() {
    _cv_do 'compare saved' || [[ $_cv_said ]] || _cv_said='the comparison with the saved configuration failed'
    [[ $_cv_said && $_cv_said != 'No changes'* ]]
}

# APPLIES COMMENT
_cv_commit() {
    _cv_differs || { _cv_do discard; return; }
    _cv_say difference "$_cv_said"
    [[ $1 == true ]] || return
    _cv_comment=$2
    # shellcheck disable=SC2016 # For eval.
    _cv_do_and_listen 'commit comment "$_cv_comment"'
    if [[ $_cv_said == *'Commit failed'* ]] || cli-shell-api sessionChanged; then
        _cv_stop uncommitted "$_cv_said"
    fi
    [[ -z $_cv_said ]] || _cv_say warning "$_cv_said"
}

# APPLIES
_cv_save() {
    _cv_is_unsaved || return
    _cv_say unsaved "$_cv_said"
    [[ $1 == true ]] || return
    _cv_do 'save /config/config.boot'
    local saving=$_cv_said
    ! _cv_is_unsaved || _cv_stop failed "the configuration is active, but could not be saved: $saving"
}

# COMMAND: the router's prompt also takes the programs of its Linux, unless VyOS has a command of that name.
_cv_is_program() {
    case ${1%% *} in
        clear | install | monitor | mtr | ping | poweroff | reboot | rename | reset | telnet | traceroute) return 1 ;;
    esac
    type -P -- "${1%% *}" >/dev/null
}

# SECONDS COMMAND [PROMPT ANSWER]...: an operational command. Its input stays open, since some ask for ever at its end.
_cv_operate() {
    local seconds=$1 command=$2 ends=$((SECONDS + $1)) said='' answered=0 letter from to job rest
    local complaint=$'(^|\n) *(Invalid|Incomplete|Ambiguous) command: '
    shift 2
    _cv_is_program "$command" || command="run $command"
    # It gets a process group, so that all of it can be ended. It waits for a line, since bash closes the pipes of one that is over.
    builtin set -m
    coproc { read -r _; eval "$command" 2>&1; }
    builtin set +m
    job=$!
    exec {from}<&"${COPROC[0]}" {to}>&"${COPROC[1]}"
    echo >&"$to"
    while (($# && SECONDS < ends)) && IFS= read -r -N 1 -t "$seconds" -u "$from" letter; do
        said+=$letter
        [[ ${said:answered} =~ $1 ]] || continue
        printf '%s\n' "$2" >&"$to"
        answered=${#said}
        shift 2
    done
    if ! rest=$(timeout $((ends > SECONDS ? ends - SECONDS : 1)) cat <&"$from"); then
        kill -TERM -- "-$job"
        _cv_say output "$said$rest"
        _cv_stop failed "it has not ended after $seconds seconds, and may wait for an answer or need a longer \`ansible_command_timeout\`. It said: $said$rest"
    fi
    exec {from}<&- {to}>&-
    wait "$job"
    _cv_say output "$said$rest"
    [[ ! $said$rest =~ $complaint ]] || _cv_stop failed "$said$rest"
}

# This opens a session, named after this shell, or says on its output why it cannot.
# shellcheck source=/dev/null
source /opt/vyatta/etc/functions/script-template >&2 </dev/null
_cv_set_traps
export VYATTA_PAGER=cat
