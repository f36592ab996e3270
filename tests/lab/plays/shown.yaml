# Nothing reads these results, which only -v shows.
- hosts: all
  gather_facts: false
  tasks:
    - apt: { name: sudo }
    - user: { name: shown, groups: adm, create_home: false }
    - user: { name: shown, create_home: false }
    - file: { path: /srv/shown, state: directory, owner: shown }
    - copy: { dest: /srv/shown/file, content: text }
    - systemd_service: { name: ssh, state: started, enabled: true }
