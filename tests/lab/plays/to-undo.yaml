- hosts: all
  gather_facts: false
  remote_user: lab-admin
  vars: {ansible_user: lab-admin}
  tasks:
    - copy: {dest: ~/own, content: new}
    - become: true
      block:
        - file: {path: /srv/made, state: directory, owner: lab-user}
        - {copy: {dest: /srv/made/theirs, content: new}, become_user: lab-user}
        - {copy: {dest: /srv/setting, content: "new\n", backup: true}, notify: Read it}
        - lineinfile: {path: /etc/hosts, line: 192.0.2.1 bind-mounted.example}
        - service: {name: systemd-logind, state: stopped}
        - {name: Make a mark, command: touch /run/mark}
  handlers:
    - {name: Read it, shell: cat /srv/setting >>/run/read, become: true}
