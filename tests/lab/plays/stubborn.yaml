- hosts: all
  gather_facts: false
  tasks:
    - name: Leave a daemon, which must survive
      shell: nohup sleep 1000 >/dev/null 2>&1 &
    - name: An orphan, a child in another session, and one that ignores SIGTERM
      shell: (sleep 1001 &); setsid sleep 1002 & trap '' TERM; sleep 1003; true
      timeout: "{{ limit }}"
