lab: {}
tasks:
  - sudoers: {name: backup, user: lab-user, commands: [/usr/bin/tar]}
  - again
  - sudoers: {name: backup, user: lab-user, commands: [tar]}
  - sudoers: {name: backup, user: lab-user, commands: ["/usr/bin/tar\nALL ALL=ALL"]}
  - sudoers: {name: ../sudoers, state: absent}
  - sudoers: {name: backup, state: absent}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /etc/sudoers.d:
    kind: Directory
  /usr/sbin/visudo:
    mode: '755'
commands:
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] visudo -c -f -'
  input: |
    lab-user ALL=NOPASSWD: /usr/bin/tar
  probe: true
  stdout: |
    stdin: parsed OK
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] visudo -c -f -'
  input: |
    lab-user ALL=NOPASSWD: tar
  probe: true
  status: 1
  stderr: |
    stdin:1:24: expected a fully-qualified path name
    lab-user ALL=NOPASSWD: tar
                           ^~~
