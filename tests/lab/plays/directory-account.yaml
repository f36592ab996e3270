- hosts: all
  gather_facts: false
  tasks:
    - copy: { dest: /srv/owned, content: text, owner: faraway, group: faraway }
    - stat: { path: /srv/owned }
      register: found
    - debug:
        msg: It belongs to {{ found.stat.pw_name }}:{{ found.stat.gr_name }}, {{ found.stat.uid }}.
