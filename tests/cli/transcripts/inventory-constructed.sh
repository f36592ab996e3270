# shellcheck shell=sh
put hosts.yml <<'END'
base:
  vars: {inherited: 1}
  hosts:
    a: {cpus: 8, zone: north-1, roles: [web, ""], labels: {env: prod, blank: ""}, blank: ""}
    b: {cpus: 1, zone: "{{ 'south' }}", roles: [], nothing: null}
END
put host_vars/a.yml 'from_file: 1'
put built.yml <<'END'
plugin: constructed
compose:
  double: cpus * 2
  again: double + 1
  sees_file: from_file
  names: group_names
  short: inventory_hostname_short
groups:
  big-ones: double > 4
  inherits: inherited == 1
  nobody: "false"
keyed_groups:
  - {key: zone, prefix: zone, parent_group: "zones-{{ cpus }}"}
  - {key: roles, prefix: role, default_value: none}
  - {key: labels, prefix: l, trailing_separator: false}
  - {key: labels, prefix: m, separator: X}
  - {key: blank, prefix: blank, default_value: x}
  - {key: blank, prefix: blank2}
  - {key: nothing, prefix: nothing, default_value: x}
  - {key: zone}
  - {key: absent}
END
put second.yml <<'END'
plugin: ansible.builtin.constructed
use_vars_plugins: true
leading_separator: false
compose: {sees_file: from_file}
keyed_groups: [{key: zone}]
END
try ansible-inventory -i hosts.yml -i built.yml --list
try ansible-inventory -i hosts.yml -i second.yml --list
put flat.ini '[web]' 'w' '[all:vars]' 'everyone=1'
put third.yml 'plugin: constructed' 'groups: {sees_all: everyone is defined}'
try ansible-inventory -i flat.ini -i third.yml --graph
