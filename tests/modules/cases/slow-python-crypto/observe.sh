# shellcheck shell=sh
cd /srv || exit
stat -c '%n %a %U' ./*
openssl pkey -in site.key -noout -text | head -n 1
openssl x509 -in site.crt -noout -subject -issuer -ext subjectAltName
openssl verify -CAfile ca.crt site.crt
cat patched
