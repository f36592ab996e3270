# A role included by another sees the outer role's variables, parameters and files.
- hosts: localhost
  gather_facts: false
  roles:
    - {role: outer, param: outer-param, vars: {keyword: outer-keyword}}
