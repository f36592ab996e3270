# A loop on an unreachable host, ignored and not.
- hosts: all
  gather_facts: false
  tasks:
    - {ping: , loop: [1, 2], ignore_unreachable: true, register: tried}
    - copy:
        dest: "{{ out }}/result"
        content: "{{ tried is unreachable }} {{ tried is failed }} {{ tried.results | length }} {{ tried.msg }}"
      delegate_to: localhost
    - {ping: , loop: [1, 2]}
