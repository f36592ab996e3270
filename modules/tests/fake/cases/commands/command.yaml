lab: {}
tasks:
  - command: {cmd: "touch 'a b'", chdir: /srv, creates: /srv/a b}
  - again
  - command: {argv: [tr, a-z, A-Z], stdin: quiet}
  - command: {cmd: ls /srv/missing}
  - command: {cmd: no-such-program}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv:
    kind: Directory
commands:
- task: 1
  command: cd /srv; touch 'a b'
  leaves:
    /srv/a b: ''
- task: 3
  command: tr a-z A-Z
  input: |
    quiet
  stdout: |
    QUIET
- task: 4
  command: ls /srv/missing
  status: 2
  stderr: |
    ls: cannot access '/srv/missing': No such file or directory
- task: 5
  command: no-such-program
  status: 127
  stderr: |
    no-such-program: No such file or directory
  start_failure: Program
