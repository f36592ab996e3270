#!/bin/sh
mkdir /srv/noting /srv/refusing
cat >/srv/noting/shutdown <<'END'
#!/bin/sh
printf '[%s]' "$@" >>/srv/orders
echo >>/srv/orders
END
printf '#!/bin/sh\necho no >&2\nexit 1\n' >/srv/refusing/shutdown
chmod +x /srv/*/shutdown
