# timeout fails the task, and the host goes on working.
- hosts: localhost
  gather_facts: false
  tasks:
    - {command: sleep 30, timeout: 1, register: slow, ignore_errors: true}
    - shell: echo "{{ slow is failed }} {{ slow is timedout }} {{ slow.timedout.period }}" >> {{ out }}/{{ inventory_hostname }}
