# Dependencies of included and imported roles run once, unless they allow duplicates.
- hosts: localhost
  gather_facts: false
  tasks:
    - include_role: {name: app}
    - include_role: {name: app}
    - import_role: {name: app}
    - {include_role: {name: app}, vars: {other: 1}}
