lab:
  setup: useradd --user-group app
tasks:
  - group: {name: web, gid: 2000}
  - again
  - group: {name: web, gid: 2001}
  - group: {name: daemons, system: true}
  - group: {name: twin, gid: 2001}
  - group: {name: app, state: absent}
  - group: {name: web, state: absent}
  - again
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
    app:x:1002:
  /usr/sbin/useradd:
    mode: '755'
commands:
- task: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] groupadd -g 2000 -- web'
  leaves:
    /etc/group: |
      root:x:0:
      app:x:1002:
      web:x:2000:
- task: 3
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] groupmod -g 2001 -- web'
  leaves:
    /etc/group: |
      root:x:0:
      app:x:1002:
      web:x:2001:
- task: 4
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] groupadd -r -- daemons'
  leaves:
    /etc/group: |
      root:x:0:
      app:x:1002:
      web:x:2001:
      daemons:x:997:
- task: 5
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] groupadd -g 2001 -- twin'
  status: 4
  stderr: |
    groupadd: GID '2001' already exists
- task: 6
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] groupdel -- app'
  status: 8
  stderr: |
    groupdel: cannot remove the primary group of user 'app'
- task: 7
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] groupdel -- web'
  leaves:
    /etc/group: |
      root:x:0:
      app:x:1002:
      daemons:x:997:
