#!/bin/sh
# NAME [LINE...]: a service that does nothing, with these lines in its [Install] section.
unit() {
    name=$1
    shift
    printf '%s\n' '[Service]' 'ExecStart=/bin/sleep 999' "ExecReload=/bin/touch /run/reloaded-%N" \
        '[Install]' "$@" >"/lib/systemd/system/$name.service"
}
for name in t-new t-old t-busy t-runtime t-unlinked t-also t-many@; do
    unit "$name" WantedBy=multi-user.target
done
unit t-real WantedBy=multi-user.target Alias=t-alias.service
unit t-static
unit t-indirect Also=t-also.service

for name in t-script t-legacy; do
    cat >"/etc/init.d/$name" <<END
#!/bin/sh
### BEGIN INIT INFO
# Provides: $name
# Default-Start: 2 3 4 5
# Default-Stop: 0 1 6
### END INIT INFO
case \$1 in
    start) echo "\$*" >/run/$name ;;
    stop) rm -f /run/$name ;;
    status) [ -e /run/$name ] || exit 3 ;;
esac
END
    chmod 755 "/etc/init.d/$name"
done

systemctl enable --now t-old t-busy t-real t-unlinked
systemctl enable --no-reload --runtime t-runtime
# systemd goes on believing that this one is enabled.
systemctl show t-unlinked >/dev/null
rm /etc/systemd/system/multi-user.target.wants/t-unlinked.service
