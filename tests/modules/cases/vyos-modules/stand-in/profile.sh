# shellcheck shell=bash
# The interactive side, which Ansible talks to when it makes the recording.
PS1='vyos@edge:~$ '
bind 'set enable-bracketed-paste off'
alias show='cli-shell-api run show' set=: reset='cli-shell-api run reset'
configure() {
    SESSION=/config/sessions/$$ sg vyattacfg -c 'exec /bin/vbash --rcfile ~/.bash_profile -i'
}
if [[ ${SESSION-} ]]; then
    PS1='[edit]\nvyos@edge# '
    cli-shell-api setupSession
    leave() { cli-shell-api teardownSession; builtin exit; }
    # shellcheck source=/dev/null
    . /opt/vyatta/etc/functions/script-template
    alias exit=leave
fi
