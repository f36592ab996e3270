- hosts: all
  gather_facts: false
  tasks:
    - copy: { dest: /srv/files/copy, content: "new\n" }
    - template: { dest: /srv/files/template, src: note.j2 }
    - lineinfile: { path: /srv/files/lineinfile, line: new }
    - blockinfile: { path: /srv/files/blockinfile, block: new }
    - replace: { path: /srv/files/replace, regexp: old, replace: new }

    - name: Rewrite a file that has no ACL, in a folder that has a default one
      lineinfile: { path: /srv/inheriting/bare, line: new }

    - name: Add and remove flags
      file: { path: "/srv/files/{{ item.0 }}", attributes: "{{ item.1 }}" }
      loop: [[flagged, +d], [unflagged, -d]]
