- hosts: all
  gather_facts: false
  tasks:
    - name: Find rules that are there
      community.general.ufw: "{{ item }}"
      loop:
        - { rule: allow, port: 22, proto: tcp }
        - { rule: allow, port: 23, comment: old }
        - { rule: allow, direction: in, if: eth9, src: 10.0.0.0/8, port: 25, proto: udp }
        - { rule: allow, src: "fd00::1", port: 26 }

    - name: Tell rules from those that are nearly the same
      community.general.ufw: "{{ item }}"
      loop:
        - { rule: allow, port: 24 }
        - { rule: allow, port: 27 }
        - { rule: allow, port: 28 }
        - { rule: limit, port: 29 }
