- hosts: all
  gather_facts: false
  tasks:
    - shell: echo before >>/run/count
    - shell: touch paused; while [ -e paused ]; do sleep 0.1; done; sleep {{ seconds }}.2
      args: { chdir: "{{ out }}" }
      delegate_to: localhost
      vars: { ansible_connection: local }
    - shell: echo after >>/run/count
