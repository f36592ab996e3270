- hosts: all
  gather_facts: false
  tasks:
    - systemd_service: { name: ssh, state: started, enabled: true }
    - systemd_service: { name: ssh.socket, state: started }
    - systemd_service: { name: debug-shell, state: stopped, enabled: true }
    - systemd_service: { name: systemd-journald, state: started, enabled: true }
