# shellcheck shell=sh
# A web server of a few lines on port 8000, and OpenSSL's with a self-signed certificate on 8443.
mkdir -p /srv/www /srv/got
cd /srv/www || exit
echo hello >file
sha256sum file >sums
head -c 3000000 /dev/zero >large
cat >/srv/answer <<'END'
#!/bin/bash
read -r method path _
while read -r name value && [ -n "$value" ]; do
    name=${name%:}
    declare "h_$(tr A-Z- a-z_ <<<"$name")=${value%$'\r'}"
done
body=$(head -c "${h_content_length:-0}")
start() { printf 'HTTP/1.0 %s\r\n' "$1"; shift; printf '%s\r\n' "$@" ''; }
case $path in
    /moved) start '302 Found' 'Location: /echo' 'Set-Cookie: seen=1' ;;
    /private) [ -n "$h_authorization" ] || { start '401 Unauthorized' 'WWW-Authenticate: Basic realm="a"'; exit; } ;&
    /echo) start '200 OK' 'Content-Type: application/json'
        printf '{"request": "%s|%s|%s|%s"}' "$method" "$h_content_type" "$h_cookie" "${body//\"/\'}" ;;
    /packed) start '200 OK' 'Content-Encoding: gzip'; echo unpacked | gzip ;;
    /file | /sums | /large) [ -z "$h_if_modified_since" ] || { start '304 Not Modified'; exit; }
        start '200 OK' 'Server: test'; cat "/srv/www$path" ;;
    *) start '404 Not Found' ;;
esac
END
chmod +x /srv/answer
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost \
    -addext subjectAltName=DNS:localhost -keyout /srv/key.pem -out /srv/cert.pem 2>/dev/null
systemd-run -q systemd-socket-activate --inetd --accept --listen 127.0.0.1:8000 /srv/answer
systemd-run -q --same-dir openssl s_server -quiet -WWW -accept 127.0.0.1:8443 -key /srv/key.pem -cert /srv/cert.pem
# This account may not forward connections.
printf 'Match User lab-admin\n    AllowTcpForwarding no\n' >>/etc/ssh/sshd_config
systemctl reload ssh
