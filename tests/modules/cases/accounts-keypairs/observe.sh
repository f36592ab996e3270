#!/bin/sh
cd /srv/keys || exit
for file in *; do
    stat -c '%n %a %U %G' "./$file"
    case $file in *.pub) cut -d ' ' -f 1,3- "./$file" | xargs; continue ;; esac
    head -n 1 "./$file"
    for passphrase in '' secret-1; do
        public=$(ssh-keygen -y -P "$passphrase" -f "./$file" | cut -d ' ' -f 1,2)
        [ -n "$public" ] || continue
        echo "opens with '$passphrase', $(echo "$public" | ssh-keygen -l -f - | cut -d ' ' -f 1) bits"
        grep -qF "$public" "./$file.pub" && echo 'the pair matches'
        grep -qF "$public" "../before/$file.pub" && echo 'it is the old key'
        break
    done
done
ssh-keygen -y -f renamed | cut -d ' ' -f 3-
