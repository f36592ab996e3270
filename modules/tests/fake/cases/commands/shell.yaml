lab:
  setup: echo old >/srv/old
tasks:
  - shell: {cmd: cat old | tr a-z A-Z && rm old, chdir: /srv, removes: /srv/old}
  - again
  - shell: {cmd: echo wrong >&2; exit 3, executable: /bin/bash}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv/old: |
    old
commands:
- task: 1
  command: cd /srv; /bin/sh -c 'cat old | tr a-z A-Z && rm old'
  stdout: |
    OLD
  leaves:
    /srv/old: null
- task: 3
  command: /bin/bash -c 'echo wrong >&2; exit 3'
  status: 3
  stderr: |
    wrong
