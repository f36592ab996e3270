lab:
  setup: useradd --create-home app
vars:
  one: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFfi4rPRHyXqt/lyvBfNc1ZYHpEbOQr7keVyVXzzgXL9 one
  two: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDlG1vQbQjTllVKgMtL5hC8cFfEAFe6jlT3o9nH6bxyz two
tasks:
  - authorized_key: {user: app, key: "{{ one }}"}
  - again
  - authorized_key: {user: app, key: "{{ two }}", key_options: no-pty, exclusive: true}
  - authorized_key: {user: app, key: "{{ two }}", state: absent}
  - authorized_key: {user: app, key: nonsense}
  - authorized_key: {user: nobody-here, key: "{{ one }}"}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
    app:x:1002:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
    app:x:1002:1002::/home/app:/bin/sh
  /home/app:
    kind: Directory
    uid: 1002
    gid: 1002
commands:
- task: 1
  command: '[C] [home=$2 if [ -z "$home" ]; then home=$(_cv_getent …] app '''''
  probe: true
  status: 1
  stderr: |
    cat: /home/app/.ssh/authorized_keys: No such file or directory
- task: 2
  command: '[C] [home=$2 if [ -z "$home" ]; then home=$(_cv_getent …] app '''''
  probe: true
  stdout: |
    ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFfi4rPRHyXqt/lyvBfNc1ZYHpEbOQr7keVyVXzzgXL9 one
- task: 4
  command: '[C] [home=$2 if [ -z "$home" ]; then home=$(_cv_getent …] app '''''
  probe: true
  stdout: |
    no-pty ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDlG1vQbQjTllVKgMtL5hC8cFfEAFe6jlT3o9nH6bxyz two
- task: 6
  command: '[C] [home=$2 if [ -z "$home" ]; then home=$(_cv_getent …] nobody-here '''''
  probe: true
  status: 1
  stderr: |
    cat: /.ssh/authorized_keys: No such file or directory
