#!/bin/sh
grep -r . /etc/apt/sources.list /etc/apt/sources.list.d | sort
for key in /etc/apt/keyrings/*.gpg /etc/apt/keyrings/text.asc; do
    stat -c '%n %a' "$key"
    for form in gpg asc; do cmp -s "$key" "/srv/www/key.$form" && echo "is key.$form"; done
done
dpkg --get-selections tiny held single local
