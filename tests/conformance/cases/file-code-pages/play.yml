- hosts: localhost
  gather_facts: false
  tasks:
    - copy: {dest: "{{ out }}/{{ item }}", content: "", mode: "0644"}
      loop: &pages [cp037, cp273, IBM500, cp1140, cp437, cp850]
    - lineinfile: {path: "{{ out }}/{{ item }}", line: "Größe [1]", encoding: "{{ item }}"}
      loop: *pages
    - blockinfile: {path: "{{ out }}/{{ item }}", block: "ä@", encoding: "{{ item }}"}
      loop: *pages
    - replace: {path: "{{ out }}/{{ item }}", regexp: ö, replace: oe, encoding: "{{ item }}"}
      loop: *pages
