# Which of an include's keywords reach the included tasks.
- hosts: localhost
  gather_facts: false
  tasks:
    - block:
        - {include_tasks: fails.yml, ignore_errors: true}
      rescue:
        - shell: echo "not inherited" >> {{ out }}/{{ inventory_hostname }}
    - include_tasks: {file: fails.yml, apply: {ignore_errors: true, vars: {word: applied}}}
    - {import_tasks: fails.yml, ignore_errors: true}
