lab:
  copy: [tests/modules/cases/network-shutdown/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - shutdown: {search_paths: [/srv/refusing]}
  - shutdown: {delay: 7200, msg: "-c $(date)"}
  - shutdown: {delay: 7200, search_paths: [/srv/absent]}
--- # Recorded from the lab host, and never edited.
files:
  /bin:
    kind: Link
    content: usr/bin
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /sbin:
    kind: Link
    content: usr/sbin
  /srv/refusing/shutdown:
    mode: '755'
    content: |
      #!/bin/sh
      echo no >&2
      exit 1
  /usr/bin/systemctl:
    mode: '755'
  /usr/local/sbin:
    kind: Directory
  /usr/sbin/poweroff:
    kind: Link
    content: /bin/systemctl
  /usr/sbin/shutdown:
    kind: Link
    content: /bin/systemctl
commands:
- task: 1
  command: /srv/refusing/shutdown -h 0 'Shut down initiated by Ansible'
  status: 1
  stderr: |
    no
- task: 2
  command: /sbin/shutdown -h 120 ' -c $(date)'
  stderr: |
    Shutdown scheduled for Mon 2027-01-04 19:14:32 UTC, use 'shutdown -c' to cancel.
