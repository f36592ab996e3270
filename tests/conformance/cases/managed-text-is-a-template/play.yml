- hosts: all
  gather_facts: false
  tasks:
    - template: {src: plain.j2, dest: "{{ out }}/plain", mode: "0644"}
    - template: {src: !unsafe "{{ 6 * 7 }} %Y.j2", dest: "{{ out }}/awkward", mode: "0644"}
