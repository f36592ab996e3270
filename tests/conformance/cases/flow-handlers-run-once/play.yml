# Which hosts a run_once task notifies, and a handler that runs once.
- hosts: all
  gather_facts: false
  tasks:
    - {debug: {msg: .}, changed_when: true, notify: plain, run_once: true}
    - {debug: {msg: .}, changed_when: true, notify: single}
  handlers:
    - name: plain
      shell: echo "plain" >> {{ out }}/{{ inventory_hostname }}
    - name: single
      shell: echo "single" >> {{ out }}/{{ inventory_hostname }}
      run_once: true
