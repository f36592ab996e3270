# any_errors_fatal and max_fail_percentage 0 in a rolling play stop the later batches.
- hosts: all
  gather_facts: false
  serial: 2
  max_fail_percentage: 0
  tasks:
    - {debug: , changed_when: true, notify: handler}
    - {fail: , when: inventory_hostname == 'h2'}
  handlers:
    - name: handler
      shell: echo "handler" >> {{ out }}/{{ inventory_hostname }}
