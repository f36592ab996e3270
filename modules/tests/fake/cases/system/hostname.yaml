lab:
  copy: [tests/modules/cases/system-hostname/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - hostname: {name: web}
  - again
  - hostname: {name: web, use: nonsense}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/hostname:
    mode: '755'
    content: |
      target
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
commands:
- task: 1
  command: '[C] [uname -n if [ -d /run/systemd/system ]; then kind=…] '''''
  probe: true
  stdout: |
    target
    systemd
    target
- task: 1
  command: '[C] [read -r name </proc/sys/kernel/hostname || name=$(…]'
  probe: true
  stdout: |
    198.19.35.11    target
- task: 1
  command: '[C] uname -n'
  probe: true
  stdout: |
    target
- task: 1
  command: hostnamectl set-hostname --pretty --static web
  leaves:
    /etc/hostname: |
      web
- task: 1
  after: 1
  command: hostnamectl set-hostname --transient web
  stderr: |
    Hint: static hostname is already set, so the specified transient hostname will not be used.
- task: 1
  after: 2
  command: '[C] [read -r name </proc/sys/kernel/hostname || name=$(…]'
  probe: true
  stdout: |
    127.0.1.1       web.example.org web
- task: 1
  after: 2
  command: '[C] uname -n'
  probe: true
  stdout: |
    web
- task: 2
  command: '[C] [uname -n if [ -d /run/systemd/system ]; then kind=…] '''''
  probe: true
  stdout: |
    web
    systemd
    web
