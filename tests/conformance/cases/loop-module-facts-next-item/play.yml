# A job's result may hold facts as a Python module's does, and needs no Python.
- hosts: localhost
  gather_facts: false
  vars: {ansible_async_dir: "{{ playbook_dir }}/jobs"}
  tasks:
    - name: Each item sees the facts that the one before returned
      async_status: {jid: "{{ ansible_facts.next | default('first') }}"}
      loop: [1, 2]
    - copy: {content: "{{ ansible_facts.next }}\n", dest: "{{ out }}/result"}
