- hosts: all
  gather_facts: false
  tasks:
    - copy: { dest: /etc/pve/new.cfg, content: "new\n" }
    - copy: { dest: /etc/pve/copy.cfg, content: "new\n", backup: true }
    - copy: { dest: /etc/pve/large.cfg, content: "{{ '# large\n' * 5000 }}" }
    - template: { dest: /etc/pve/template.cfg, src: note.j2, owner: root, group: www-data, mode: "0640" }
    - lineinfile: { path: /etc/pve/line.cfg, line: new, validate: grep new %s }
    - blockinfile: { path: /etc/pve/block.cfg, block: new }
    - replace: { path: /etc/pve/replace.cfg, regexp: old, replace: new }
    - file: { path: /etc/pve/sdn, state: directory }
    - lineinfile: { path: /etc/pve/sdn/zones.cfg, line: new, create: true }
    - file: { path: /etc/pve/empty.cfg, state: touch, access_time: preserve, modification_time: preserve }
    - file: { path: /etc/pve/gone.cfg, state: absent }

    - tags: [never, forbidden]
      ignore_errors: true
      block:
        - copy: { dest: /etc/pve/copy.cfg, content: "lost\n", mode: "0644" }
        - file: { path: /etc/pve/copy.cfg, owner: daemon }
        - file: { path: /etc/pve/link.cfg, src: /etc/pve/copy.cfg, state: link }
