# shellcheck shell=sh
# Answers as "$@" -- "$UNIT" would, where "$@" is the system's `systemctl show` for the deciding properties.

# Whether this system's own systemd has a run of the unit on record.
is_invoked() { [ -L "/run/systemd/units/invocation:$1" ]; }

# dbus-send asks systemd the same in a third of the time. Only "loaded and active" is taken from it,
# only where systemctl would not refuse to ask, and never if that would start the bus.
is_plainly_active() {
    case $1 in *[!A-Za-z0-9@._-]*) return 1 ;; *.service | *.socket | *.timer) ;; *.*) return 1 ;; *) set -- "$1.service" ;; esac
    # shellcheck disable=SC3013 # dash, ash and bash all have it.
    [ -z "$SYSTEMD_OFFLINE$DBUS_SYSTEM_BUS_ADDRESS" ] && [ / -ef /proc/1/root/. ] && is_invoked "$1" || return 1
    is_invoked dbus.service || is_invoked dbus-broker.service || return 1
    case $(exec dbus-send --system --print-reply --reply-timeout=1000 --dest=org.freedesktop.systemd1 \
        /org/freedesktop/systemd1 org.freedesktop.systemd1.Manager.ListUnitsByNames "array:string:$1" 2>/dev/null) in
        *'
         string "loaded"
         string "active"
'*) ;;
        *) return 1 ;;
    esac
}

is_plainly_active "$UNIT" || exec "$@" -- "$UNIT"
printf 'LoadState=loaded\nActiveState=active\n'
