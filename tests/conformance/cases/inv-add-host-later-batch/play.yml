# add_host with a port and with templates for values; the same again changes nothing.
- hosts: all
  gather_facts: false
  vars: {word: mine}
  tasks:
    - {add_host: {name: "new:2222", groups: "x, y", kept: "{{ word }}"}, register: first}
    - {add_host: {name: "new:2222", groups: "x, y", kept: "{{ word }}"}, register: second}
    - {group_by: {key: made}, register: third}
    - {group_by: {key: made}, register: fourth}
    - shell: echo "{{ [first, second, third, fourth] | map(attribute='changed') }} {{ hostvars.new.group_names }} {{ hostvars.new.ansible_ssh_port }} {{ hostvars.new.kept }}" >> {{ out }}/{{ inventory_hostname }}
