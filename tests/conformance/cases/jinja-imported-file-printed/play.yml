- hosts: localhost
  gather_facts: false
  tasks:
    - copy: {dest: "{{ out }}/result", content: "[{{ lookup('template', 'whole.j2') | trim }}]"}
