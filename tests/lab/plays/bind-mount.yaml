- hosts: all
  gather_facts: false
  tasks:
    - copy: { content: "short\n", dest: /etc/mounted, mode: "0640" }
    - lineinfile: { path: /etc/hosts, line: 127.0.0.9 added }
