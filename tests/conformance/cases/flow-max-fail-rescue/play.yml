# Rescued failures do not count towards max_fail_percentage, which is judged for each batch.
- hosts: all
  gather_facts: false
  max_fail_percentage: 49
  serial: 2
  tasks:
    - block: [fail: ]
      rescue: [debug: ]
    - {fail: , when: inventory_hostname == 'h1'}
    - shell: echo "after" >> {{ out }}/{{ inventory_hostname }}
