# vars on include_role and import_role against role vars, task vars and set_fact.
- hosts: localhost
  gather_facts: false
  tasks:
    - set_fact: {fact: fact}
    - {include_role: {name: app}, vars: &given {var: given, task: given, fact: given}}
    - {import_role: {name: app}, vars: *given}
    - vars: *given
      block:
        - include_role: {name: app}
