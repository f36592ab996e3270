#!/bin/sh
mkdir -p /srv/keys /srv/repo
cat >/srv/keys/one.asc <<'END'
-----BEGIN PGP PUBLIC KEY BLOCK-----

mDMEay4HzRYJKwYBBAHaRw8BAQdAn7vuMRdXkXWCvXvqPRKpxzdXVBaoy4lwCsgA
Q1jnDCC0A29uZYiQBBMWCAA4FiEEIyPWyN92LkWAXADA7EMY/gJRyE4FAmsuB80C
GwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQ7EMY/gJRyE42kwEA6QT5qDoA
ljxFN1OrfB4P69XoIlhLb/TGTLjGSiKXArEBALNGcYu4dlT+K1I5MY5edIagNiNP
zsqu2rWNBlAkI48F
=UACE
-----END PGP PUBLIC KEY BLOCK-----
END
cat >/etc/apt/trusted.gpg.d/two.asc <<'END'
-----BEGIN PGP PUBLIC KEY BLOCK-----

mDMEay4HzRYJKwYBBAHaRw8BAQdAtlbR3l4e/YKjlHRWrFQISB9aAnN++Dl0zVEp
MbsGgvG0A3R3b4iQBBMWCAA4FiEEAgarxFAYJRJVuwbhuvQyFSUjYxQFAmsuB80C
GwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQuvQyFSUjYxRj/QD6AwNSts/N
5agpu8Vhid4FxpY4XUAWmsVTmneGkvEI36UA/2hRLAJ7mmJ9vtqA6ZHutCi3/YHx
v4ihasVFE1qofFgAuDgEay4HzhIKKwYBBAGXVQEFAQEHQMxc2FlTVeTu+TNIZUVK
IYr3C9J5iOmCm+cmMKit/hsNAwEIB4h4BBgWCAAgFiEEAgarxFAYJRJVuwbhuvQy
FSUjYxQFAmsuB84CGwwACgkQuvQyFSUjYxTQMwEAltMSvOpS60873uWlTGDsO9n4
ad8YRTgNadCUk22YvvgA/ibDkUcctkdR4RMgZgRe6680gusknWZAvftiqJNw06wD
=Y7LO
-----END PGP PUBLIC KEY BLOCK-----
END
: >/srv/repo/Packages
cd /etc/apt/sources.list.d || exit
echo 'deb [trusted=yes] copy:/srv/repo ./' >old.list
echo '# deb-src [trusted=yes] copy:/srv/repo ./ # sources' >off.list
: >/srv/repo/Sources
: >../sources.list
printf 'Types: deb\nURIs: http://a.test\nSuites: ./\nEnabled: no\n' | tee old-name.sources >gone.sources
systemd-run --quiet python3 -m http.server -b 127.0.0.1 -d /srv/keys 8000
