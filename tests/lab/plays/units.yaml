# Nothing is registered, so each unit's state is read in the quickest way there is.
- hosts: all
  gather_facts: false
  tasks:
    - name: Running
      systemd_service: { name: slow, state: started }

    - command: systemctl stop --no-block slow
      changed_when: false

    - name: On its way down
      systemd_service: { name: slow, state: started }

    - command: systemctl stop dbus.service
      changed_when: false

    - name: Running while there is no bus
      systemd_service: { name: slow, state: started }
