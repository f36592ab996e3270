- hosts: all
  gather_facts: false
  tasks:
    - {copy: {dest: /srv/old/setting, content: "new\n", backup: true}, notify: Read it}
    - file: {path: /srv/old/gone, state: absent}
    - file: {path: /srv/old/made, state: directory, owner: lab-user}
    - {copy: {dest: /srv/old/made/theirs, content: new}, become: true, become_user: lab-user}
    - file: {path: /srv/old/link, src: setting, state: link}
    - file: {path: /srv/old/secret, mode: "0644"}
  handlers:
    - {name: Read it, shell: cat /srv/old/setting >/run/read}
