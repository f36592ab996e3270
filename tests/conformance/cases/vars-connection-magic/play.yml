# Connection variables that exist without being set.
- hosts: all
  gather_facts: false
  tasks:
    - &show
      shell: echo "{{ ansible_host }} {{ ansible_user | default('-') }} {{ ansible_port | default('-') }} {{ ansible_become | default('-') }} {{ ansible_become_user | default('-') }} {{ hostvars.plain.ansible_host | default('-') }}" >> {{ out }}/{{ inventory_hostname }}
    - <<: *show
      remote_user: keyword
      port: 2200
