# shellcheck shell=sh
put hosts.yml <<'END'
all:
  hosts:
    z:
    "a:2222": {when: 2020-01-02, raw: !unsafe "{{ x }}", text: "é {{ x }}"}
  vars: {level: all}
  children:
    site:
      vars: {level: site}
      children:
        web:
          hosts:
            w[1:2]:
            z: {level: host, deep: {a: [1, 2]}}
        db:
    ungrouped:
      hosts: {u: }
db:
  hosts: single
  vars: {level: db}
top:
  children: web
nothing:
END
put group_vars/web.yml 'from_file: web'
put group_vars/all/a.yml 'from_file: all'
put host_vars/w1.json '{"own": true}'
put play/group_vars/all.yml 'from_file: play'
put play/host_vars/w1 'own: play'
for flags in --list '--list --export' '--list --yaml' '--list --yaml --export' --graph \
    '--graph --vars' '--graph site' '--graph absent' '--host w1' '--host w1 --yaml' \
    '--host w1 --export' '--host absent' '--host w*' '--host a' '--list --limit web' \
    '--list --yaml --limit w1' '--graph --limit w1' '--host w1 --playbook-dir play' \
    '--host u --playbook-dir play' '--list --graph' ''; do
    set -f
    # shellcheck disable=SC2086
    try ansible-inventory -i hosts.yml $flags
done
put pw secret
put sealed.yml <<'END'
all:
  hosts:
    h:
      list:
        - !vault |
          $ANSIBLE_VAULT;1.1;AES256
END
ansible-vault encrypt --vault-password-file pw --output - pw | sed '1d; s/^/          /' >>sealed.yml
for flags in '--host h' '--host h --yaml'; do
    # shellcheck disable=SC2086
    try ansible-inventory -i sealed.yml --vault-password-file pw $flags | sed -E 's/[0-9a-f]{3,}/HEX/g'
done
try ansible-inventory -i sealed.yml --graph --output graph.txt
try cat graph.txt
