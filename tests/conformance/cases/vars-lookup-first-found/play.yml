# first_found with paths, undefined names, skip, and the folder that each action searches.
- hosts: localhost
  gather_facts: false
  roles: [app]
