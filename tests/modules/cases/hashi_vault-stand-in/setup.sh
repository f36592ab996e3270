# shellcheck shell=sh
# A stand-in for Vault's KV 2 engine that keeps the last secret. Slow tests have the real server.
cat >/srv/answer <<'END'
#!/bin/bash
read -r method path _
while read -r name value && [ -n "$value" ]; do
    case ${name,,} in
        content-length:) length=${value%$'\r'} ;;
        x-vault-token:) token=${value%$'\r'} ;;
    esac
done
body=$(head -c "${length:-0}" | tr -d ' ')
answer() {
    printf 'HTTP/1.0 %s\r\nContent-Type: application/json\r\n\r\n%s\n' "$1" "$2"
    exit
}
[ "$token" = lab-token ] || answer '403 Forbidden' '{"errors":["permission denied"]}'
file=/srv/secrets/${path##*/}
if [ "$method" != GET ]; then
    sed 's/.*"data":\({[^}]*}\).*/\1/' <<<"$body" >>"$file"
    answer '200 OK' "{\"data\":{\"version\":$(wc -l <"$file")}}"
fi
[ -e "$file" ] || answer '404 Not Found' '{"errors":[]}'
answer '200 OK' "{\"data\":{\"data\":$(tail -n 1 "$file"),\"metadata\":{\"version\":$(wc -l <"$file")}}}"
END
chmod +x /srv/answer
mkdir /srv/secrets
echo '{"word":"old"}' >/srv/secrets/db
systemd-run -q systemd-socket-activate --inetd --accept --listen 127.0.0.1:8200 /srv/answer
