#!/bin/sh
# Gives a lab host a Kerberos realm that lab-user is in, and a software token that lets lab-admin in.

cat >/etc/krb5.conf <<'END'
[libdefaults]
default_realm = LAB.EXAMPLE
dns_canonicalize_hostname = false
qualify_shortname = ""
[realms]
LAB.EXAMPLE = {
    kdc = 127.0.0.1
}
END
rm -f /etc/krb5kdc/kdc.conf
kdb5_util create -s -P master
printf 'addprinc -pw ticket lab-user\naddprinc -randkey host/web1\nktadd host/web1\n' | kadmin.local
echo 'GSSAPIAuthentication yes' >/etc/ssh/sshd_config.d/1.conf
systemctl restart krb5-kdc ssh

library=/usr/lib/softhsm/libsofthsm2.so
softhsm2-util --init-token --free --label lab --pin 1234 --so-pin 5678
pkcs11-tool --module $library --pin 1234 --keypairgen --key-type rsa:2048 --id 1
ssh-keygen -D $library >>/etc/ssh/lab_keys/lab-admin
echo "web1 $(cat /etc/ssh/ssh_host_ed25519_key.pub)" >/etc/ssh/ssh_known_hosts
