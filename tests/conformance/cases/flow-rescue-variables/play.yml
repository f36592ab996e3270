# What a rescue can read about the failure, and whether it lasts.
- hosts: localhost
  gather_facts: false
  tasks:
    - block:
        - name: Step {{ 1 + 1 }}
          ansible.builtin.fail: {msg: "{{ item }}"}
          loop: [x]
      rescue:
        - shell: echo "{{ ansible_failed_task.name }} {{ ansible_failed_task.action }} {{ ansible_failed_result.results[0].msg }}" >> {{ out }}/{{ inventory_hostname }}
    - shell: echo "{{ ansible_failed_result is defined }}" >> {{ out }}/{{ inventory_hostname }}
