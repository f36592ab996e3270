- hosts: all
  gather_facts: false
  tasks:
    - name: Manage the firewall
      community.general.ufw: "{{ item }}"
      register: good
      loop:
        - { rule: allow, port: 23, delete: true }
        - { state: enabled, policy: reject, logging: "off" }
        - { rule: deny, direction: in, if: eth9, src: 10.0.0.0/8, port: "1:3", proto: udp, log: true, comment: not them, insert: 0, insert_relative_to: last-ipv4 }

    - name: Give bad arguments
      community.general.ufw: "{{ item }}"
      ignore_errors: true
      loop:
        - { rule: allow, interface: eth9 }

    - name: Keep the status
      copy: { dest: "{{ out }}/status", mode: "0644", content: "{{ good.results[-1].msg }}" }
      delegate_to: localhost
      when: not ansible_check_mode
