#!/bin/sh
mkdir -p /srv/www/app
cd /srv/www || exit
echo hello | tee f app/g > /dev/null
tar -czf app.tar.gz app
for name in tiny other; do
    mkdir "$name-1.dist-info"
    printf 'Metadata-Version: 2.1\nName: %s\nVersion: 1\n' "$name" > "$name-1.dist-info/METADATA"
    printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' > "$name-1.dist-info/WHEEL"
    touch "$name-1.dist-info/RECORD"
    python3 -m zipfile -c "$name-1-py3-none-any.whl" "$name-1.dist-info"
done
python3 -m venv /srv/env
/srv/env/bin/pip install --quiet --no-index other-1-py3-none-any.whl
echo 'deb file:/srv/repo ./' > /etc/apt/sources.list.d/own.list
systemd-run --quiet python3 -m http.server --bind 127.0.0.1 --directory /srv/www 8000
until curl -s -o /dev/null 127.0.0.1:8000; do sleep 0.2; done
