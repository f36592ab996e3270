# The vars mapping, and names that Jinja or Ansible also use.
- hosts: localhost
  gather_facts: false
  vars: {a: 1, b: "{{ a }}", range_: 2, items: mine, name_of: a, port: 80}
  tasks:
    - shell: echo "{{ vars['a'] }} {{ vars[name_of] }} {{ vars.b }} {{ 'port' in vars }} {{ items }} {{ hostvars.localhost.groups | length }}" >> {{ out }}/{{ inventory_hostname }}
