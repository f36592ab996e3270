- hosts: all
  gather_facts: false
  tasks:
    - group: {name: apps}
    - user: {name: app, groups: [apps]}
    - {name: The same user again, user: {name: app, groups: [apps]}}
    - file: {path: /srv/app, state: directory, owner: "{{ owner | default('app') }}", group: apps}
    - {name: The same folder again, file: {path: /srv/app, state: directory, owner: app, group: apps}}
    - authorized_key: {user: app, key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl}
    # /lib is a link.
    - copy: {dest: /lib/systemd/system/app.service, content: "[Service]\nExecStart=/bin/sleep 1000\n"}
    - lineinfile: {path: /usr/lib/systemd/system/app.service, line: User=app}
      notify: Restart
    - service: {name: app, state: started}
    - {name: Started already, service: {name: app.service, state: started}}
    - {name: Install, apt: {name: cron}}
    - {name: Installed already, apt: {name: cron}}
    - {name: Its unit, service: {name: cron, state: restarted}}
    - {name: Drop a default, file: {path: /etc/cron.yearly, state: absent}}
    - {name: Edit its file, lineinfile: {path: /etc/default/cron, line: A=1}}
    - {name: Ask it, command: crontab -V, check_mode: false, failed_when: false, changed_when: false}
  handlers:
    - {name: Restart, service: {name: app, state: restarted}}
