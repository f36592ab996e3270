# shellcheck shell=sh
# A stand-in for sops, whose "encryption" keeps the plain text in the file's first line.
put bin/sops <<'END'
#!/bin/sh
[ "$1" = --version ] && exec echo 'sops 3.9.0'
[ "$1" = filestatus ] && exec echo '{"encrypted": true}'
[ -f "$SOPS_AGE_KEY_FILE" ] || exit 128
for last; do :; done
sed -n '1s/^# //p' "$last"
END
chmod +x bin/sops
PATH=$PWD/bin:$PATH
seal() { put "$1" "# $2" 'sops: {mac: sealed, version: 3.9.0}'; }
put key ''
put ansible.cfg '[defaults]' 'vars_plugins_enabled = host_group_vars,community.sops.sops' \
    '[community.sops]' 'age_keyfile = key'
put group_vars/all.yml '{a: plain, b: plain}'
seal group_vars/all.sops.yaml '{"b": "secret"}'
seal host_vars/localhost.sops.yml '{"d": [1]}'
seal files/text.sops.yml 'some text'
put play.yml <<'END'
- hosts: localhost
  gather_facts: false
  tasks:
    - copy:
        dest: "{{ playbook_dir }}/log"
        content: |
          {{ a }} {{ b }} {{ d }}
          {{ lookup('community.sops.sops', 'text.sops.yml') }}
          {{ lookup('community.sops.sops', 'text.sops.yml', base64=true) }}
          {{ query('community.sops.sops', 'absent', empty_on_not_exist=true) }}
END
try quiet env ANSIBLE_COLLECTIONS_SCAN_SYS_PATH=true ansible-playbook play.yml
try cat log
