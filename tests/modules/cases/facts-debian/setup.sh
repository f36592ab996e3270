# shellcheck shell=sh
mkdir -p /etc/ansible/facts.d
printf '[DEFAULT]\nx=1\n[a]\nK: v\n  more\n' >/etc/ansible/facts.d/ini.fact
echo nonsense >/etc/ansible/facts.d/bad.fact
ip link add br-a address 02:00:00:00:00:01 type bridge
ip address add 10.9.0.1/24 dev br-a
ip address add 10.9.0.2/24 dev br-a
ip address add 10.8.0.2/16 broadcast + dev br-a label br-a:x
