# tasks_from, vars_from, defaults_from and handlers_from, and folders in place of main.yml.
- hosts: localhost
  gather_facts: false
  tasks:
    - include_role: {name: app}
    - include_role: {name: app, tasks_from: other.yml, vars_from: other, defaults_from: other, handlers_from: other}
