# A job's result may hold facts as a Python module's does, and needs no Python.
- hosts: localhost
  gather_facts: false
  vars: {ansible_async_dir: "{{ playbook_dir }}/jobs"}
  tasks:
    - name: What a host returns cannot choose the connection of the next item
      async_status: {jid: steering}
      loop: [1, 2]
    - copy: {content: "both items ran\n", dest: "{{ out }}/result"}
