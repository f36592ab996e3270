#!/bin/sh
mkdir -p /srv/tidy/keep /srv/wheels /srv/origin
cd /srv || exit
printf 'a\nb\n' >patched
cp patched unpatchable
touch -d '10 days ago' tidy/old.log tidy/old.txt tidy/keep/old.log
touch tidy/new.log
mkdir -p /root/.ssh
echo 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA old' >/root/.ssh/other_keys
python3 - <<'END'
import zipfile
with zipfile.ZipFile("wheels/tiny-1.0-py3-none-any.whl", "w") as wheel:
    wheel.writestr("tiny.py", "")
    wheel.writestr("tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n")
    wheel.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    wheel.writestr("tiny-1.0.dist-info/RECORD", "")
END
cd origin || exit
git init -qb main
for version in 1 2; do
    echo $version >version
    git add version
    git -c user.name=a -c user.email=a@example.com commit -qm $version
    git tag v$version
done
