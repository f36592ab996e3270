- hosts: all
  gather_facts: false
  tasks:
    - copy: { src: "{{ file }}", dest: /srv/uploaded }
