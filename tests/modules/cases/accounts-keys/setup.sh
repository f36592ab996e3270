#!/bin/sh
for name in t-new t-edit t-only; do useradd -m "$name"; done
for name in t-edit t-only; do
    mkdir "/home/$name/.ssh"
    printf '%s\n' '# note' 'no-pty,command="a, b" ssh-rsa AAAAone one' 'ssh-rsa AAAAtwo two' \
        'ssh-rsa AAAAthree three' >"/home/$name/.ssh/authorized_keys"
done
printf 'ssh-ed25519 AAAAfour four\n\n# five\nssh-rsa AAAAtwo two\n' >/srv/keys
printf '[Service]\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n' >/etc/systemd/system/t-idle.service
