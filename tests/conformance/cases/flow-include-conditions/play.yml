# A condition on an include is judged once; on an import or a block around one, for each task.
- hosts: localhost
  gather_facts: false
  tasks:
    - {include_tasks: more.yml, when: flag is not defined or not flag, vars: {how: include}}
    - set_fact: {flag: false}
    - {import_tasks: more.yml, when: not flag, vars: {how: import}}
    - set_fact: {flag: false}
    - when: not flag
      block:
        - {include_tasks: more.yml, vars: {how: block}}
