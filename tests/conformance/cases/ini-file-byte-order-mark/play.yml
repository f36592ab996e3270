- hosts: localhost
  gather_facts: false
  tasks:
    - copy: {dest: "{{ out }}/{{ item }}", content: "\uFEFF[main]\nkey = 1\n"}
      loop: [1, 2]
    - ini_file: {path: "{{ out }}/{{ item }}", section: main, option: key, value: "{{ item }}"}
      loop: [1, 2]
