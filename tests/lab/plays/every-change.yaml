# One change of each kind, for a dry run to predict and not make.
- hosts: all
  gather_facts: false
  tasks:
    - copy: { content: "new\n", dest: /etc/changed, backup: true, validate: cat %s }
    - copy: { content: "new\n", dest: /etc/created }
    - lineinfile: { path: /etc/hosts, line: 127.0.0.9 added }
    - file: { path: /etc/removed, state: absent }
    - file: { path: /etc/chmodded, mode: "0600", owner: lab-user }
    - file: { path: /srv/a/b, state: directory }
    - file: { path: /srv/link, src: /etc/hosts, state: link }
    - group: { name: web }
    - user: { name: new }
    - user: { name: gone, state: absent }
    - apt: { name: tree, update_cache: true }
    - apt: { name: curl, state: absent }
    - systemd_service: { name: systemd-logind, state: stopped, masked: true }
    - command: touch /etc/ran
