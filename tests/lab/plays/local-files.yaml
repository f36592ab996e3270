- hosts: localhost
  gather_facts: false
  tasks:
    - file: { path: /srv/out/tree, state: directory, owner: lab-user, mode: "0750" }
    - file: { path: /srv/out/gone, state: absent }
    - file: { path: /srv/out/link, src: tree, state: link }
    - copy: { content: text, dest: /srv/out/tree/content, group: adm }
    - copy: { src: whoami.yaml, dest: /srv/out/tree }
    - copy: { src: /srv/out/tree/content, dest: /srv/out/remote, remote_src: true }
    - template: { src: units.yaml, dest: /srv/out/rendered, backup: true }
    - lineinfile: { path: /srv/out/edited, line: a, create: true }
    - blockinfile: { path: /srv/out/edited, block: b }
    - replace: { path: /srv/out/edited, regexp: "^b$", replace: b }
    - file: { path: /srv/out/tree, recurse: true, owner: lab-user }
    - find: { paths: /srv/out, recurse: true }
    - slurp: { src: /srv/out/edited }
    - command: { cmd: "false", creates: /srv/out/tree/con*, removes: /srv/out/link }
