# shellcheck shell=sh
# Answers as "$@" -- "$UNIT" would, where "$@" is `systemctl is-enabled` with any options.

# The commonest case needs no process: a vendor's plain unit that nothing overrides, masks or
# generates, and that a target wants.
is_plainly_enabled() {
    case $1 in *@* | */*) return 1 ;; *.service | *.socket | *.timer) ;; *.*) return 1 ;; *) set -- "$1.service" ;; esac
    [ -s "/lib/systemd/system/$1" ] && [ ! -L "/lib/systemd/system/$1" ] || return 1
    for other in /etc/systemd/system*/"$1" /run/systemd/*/"$1" "/usr/local/lib/systemd/system/$1"; do
        [ ! -e "$other" ] && [ ! -L "$other" ] || return 1
    done
    for link in /etc/systemd/system/*.target.wants/"$1"; do
        [ -L "$link" ] && [ -e "$link" ] && return
    done
    return 1
}

if [ $# -eq 2 ] && is_plainly_enabled "$UNIT"; then
    echo enabled
    exit
fi
word=$("$@" -- "$UNIT")
status=$?
# `--full` takes twice as long, and only the loose states need it.
case $word in enabled-runtime | indirect | alias) exec "$@" --full -- "$UNIT" ;; esac
printf '%s\n' "$word"
exit $status
