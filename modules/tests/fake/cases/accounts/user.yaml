lab:
  setup: groupadd --gid 3000 web
tasks:
  - user: {name: app, uid: 2000, groups: [web], shell: /bin/bash, password: $6$salt$hash}
  - again
  - user: {name: app, groups: [adm], append: true, comment: The app, password_lock: true}
  - user: {name: app, home: /srv/app, move_home: true, password_expire_max: 90}
  - user: {name: app, generate_ssh_key: true, ssh_key_type: ed25519, ssh_key_comment: app}
  - user: {name: app, groups: [missing]}
  - user: {name: twin, uid: 2000}
  - user: {name: app, state: absent, remove: true}
  - again
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
    daemon:x:1:
    bin:x:2:
    sys:x:3:
    adm:x:4:
    tty:x:5:
    disk:x:6:
    lp:x:7:
    mail:x:8:
    news:x:9:
    uucp:x:10:
    man:x:12:
    proxy:x:13:
    kmem:x:15:
    dialout:x:20:
    fax:x:21:
    voice:x:22:
    cdrom:x:24:
    floppy:x:25:
    tape:x:26:
    sudo:x:27:
    audio:x:29:
    dip:x:30:
    www-data:x:33:
    backup:x:34:
    operator:x:37:
    list:x:38:
    irc:x:39:
    src:x:40:
    shadow:x:42:
    utmp:x:43:
    video:x:44:
    sasl:x:45:
    plugdev:x:46:
    staff:x:50:
    games:x:60:
    users:x:100:
    nogroup:x:65534:
    systemd-journal:x:999:
    systemd-network:x:998:
    _ssh:x:101:
    messagebus:x:102:
    lab-admin:x:1000:
    lab-user:x:1001:
    web:x:3000:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /usr/sbin/useradd:
    mode: '755'
commands:
- task: 1
  command: '[C] [while IFS= read -r line; do case $line in "$2":*) …] shadow app'
  probe: true
- task: 1
  command: '[C] [home=$2 if [ -z "$home" ]; then home=$(_cv_getent …] app '''''
  probe: true
- task: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] useradd -u 2000 -s /bin/bash -G web -m -- app'
  leaves:
    /etc/group: |
      root:x:0:
      daemon:x:1:
      bin:x:2:
      sys:x:3:
      adm:x:4:
      tty:x:5:
      disk:x:6:
      lp:x:7:
      mail:x:8:
      news:x:9:
      uucp:x:10:
      man:x:12:
      proxy:x:13:
      kmem:x:15:
      dialout:x:20:
      fax:x:21:
      voice:x:22:
      cdrom:x:24:
      floppy:x:25:
      tape:x:26:
      sudo:x:27:
      audio:x:29:
      dip:x:30:
      www-data:x:33:
      backup:x:34:
      operator:x:37:
      list:x:38:
      irc:x:39:
      src:x:40:
      shadow:x:42:
      utmp:x:43:
      video:x:44:
      sasl:x:45:
      plugdev:x:46:
      staff:x:50:
      games:x:60:
      users:x:100:
      nogroup:x:65534:
      systemd-journal:x:999:
      systemd-network:x:998:
      _ssh:x:101:
      messagebus:x:102:
      lab-admin:x:1000:
      lab-user:x:1001:
      web:x:3000:app
      app:x:2000:
    /etc/passwd: |
      root:x:0:0:root:/root:/bin/bash
      app:x:2000:2000::/home/app:/bin/bash
- task: 1
  after: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] chpasswd -e'
  input: |
    app:$6$salt$hash
- task: 2
  command: '[C] [while IFS= read -r line; do case $line in "$2":*) …] shadow app'
  probe: true
  stdout: |
    app:$6$salt$hash:20821:0:99999:7:::
- task: 3
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] usermod -c ''The app'' -L -a -G adm -- app'
  leaves:
    /etc/group: |
      root:x:0:
      daemon:x:1:
      bin:x:2:
      sys:x:3:
      adm:x:4:app
      tty:x:5:
      disk:x:6:
      lp:x:7:
      mail:x:8:
      news:x:9:
      uucp:x:10:
      man:x:12:
      proxy:x:13:
      kmem:x:15:
      dialout:x:20:
      fax:x:21:
      voice:x:22:
      cdrom:x:24:
      floppy:x:25:
      tape:x:26:
      sudo:x:27:
      audio:x:29:
      dip:x:30:
      www-data:x:33:
      backup:x:34:
      operator:x:37:
      list:x:38:
      irc:x:39:
      src:x:40:
      shadow:x:42:
      utmp:x:43:
      video:x:44:
      sasl:x:45:
      plugdev:x:46:
      staff:x:50:
      games:x:60:
      users:x:100:
      nogroup:x:65534:
      systemd-journal:x:999:
      systemd-network:x:998:
      _ssh:x:101:
      messagebus:x:102:
      lab-admin:x:1000:
      lab-user:x:1001:
      web:x:3000:app
      app:x:2000:
    /etc/passwd: |
      root:x:0:0:root:/root:/bin/bash
      app:x:2000:2000:The app:/home/app:/bin/bash
- task: 4
  command: '[C] [while IFS= read -r line; do case $line in "$2":*) …] shadow app'
  probe: true
  stdout: |
    app:!$6$salt$hash:20821:0:99999:7:::
- task: 4
  command: '[C] [home=$2 if [ -z "$home" ]; then home=$(_cv_getent …] app /srv/app'
  probe: true
  status: 1
- task: 4
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] usermod -d /srv/app -m -- app'
  leaves:
    /etc/passwd: |
      root:x:0:0:root:/root:/bin/bash
      app:x:2000:2000:The app:/srv/app:/bin/bash
- task: 4
  after: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] chage -M 90 -- app'
- task: 4
  after: 2
  command: '[[ ! -e "$2" ] || exit 0 umask=022 mode='''' [ ! -r /…] app /srv/app /etc/skel'
- task: 5
  command: '[C] [home=$2 if [ -z "$home" ]; then home=$(_cv_getent …] app '''' .ssh/id_ed25519'
  probe: true
  stdout: "/srv/app/.ssh/id_ed25519\0\0\0"
- task: 5
  command: '[unset DISPLAY WAYLAND_DISPLAY keygen() { SSH_ASKPA…] app /srv/app/.ssh/id_ed25519 app -t ed25519 -N '''''
- task: 5
  after: 1
  command: '[C] [home=$2 if [ -z "$home" ]; then home=$(_cv_getent …] app '''' .ssh/id_ed25519'
  probe: true
  stdout: "/srv/app/.ssh/id_ed25519\0there\0256 SHA256:066MU1tkxVxUKQ2MOvtIM8/tgdhsHX9ChcniqNRNi50 app (ED25519)\n\0ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAID26wPQtOBXqLSsCIR8iBbU2fTd1any9H6PbTJd+ZrNs app\n"
- task: 7
  command: '[C] [home=$2 if [ -z "$home" ]; then home=$(_cv_getent …] twin '''''
  probe: true
- task: 7
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] useradd -u 2000 -m -- twin'
  status: 4
  stderr: |
    useradd: UID 2000 is not unique
- task: 8
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] userdel -r -- app'
  stderr: |
    userdel: app mail spool (/var/mail/app) not found
  leaves:
    /etc/group: |
      root:x:0:
      daemon:x:1:
      bin:x:2:
      sys:x:3:
      adm:x:4:
      tty:x:5:
      disk:x:6:
      lp:x:7:
      mail:x:8:
      news:x:9:
      uucp:x:10:
      man:x:12:
      proxy:x:13:
      kmem:x:15:
      dialout:x:20:
      fax:x:21:
      voice:x:22:
      cdrom:x:24:
      floppy:x:25:
      tape:x:26:
      sudo:x:27:
      audio:x:29:
      dip:x:30:
      www-data:x:33:
      backup:x:34:
      operator:x:37:
      list:x:38:
      irc:x:39:
      src:x:40:
      shadow:x:42:
      utmp:x:43:
      video:x:44:
      sasl:x:45:
      plugdev:x:46:
      staff:x:50:
      games:x:60:
      users:x:100:
      nogroup:x:65534:
      systemd-journal:x:999:
      systemd-network:x:998:
      _ssh:x:101:
      messagebus:x:102:
      lab-admin:x:1000:
      lab-user:x:1001:
      web:x:3000:
    /etc/passwd: |
      root:x:0:0:root:/root:/bin/bash
