# shellcheck shell=sh
# A web server that says whether it was given a login, and an archive.
mkdir -p /srv/got /root/near
echo hello >/srv/note
tar -cf /srv/notes.tar -C /srv note
cat >/srv/answer <<'END'
#!/bin/bash
read -r _ path _
while read -r name value && [ -n "$value" ]; do
    [ "${name,,}" != authorization: ] || login=yes
done
start() { printf 'HTTP/1.0 %s\r\n' "$1"; shift; printf '%s\r\n' "$@" ''; }
case $path,$login in
    /moved,*) start '302 Found' 'Location: /private' ;;
    /private,) start '401 Unauthorized' 'WWW-Authenticate: Basic realm="a"' ;;
    /private,yes | /open,*) start '200 OK' 'Server: test'; echo hello ;;
    *) start '404 Not Found' 'Server: test' ;;
esac
END
chmod +x /srv/answer
systemd-run -q systemd-socket-activate --inetd --accept --listen 127.0.0.1:8000 /srv/answer
