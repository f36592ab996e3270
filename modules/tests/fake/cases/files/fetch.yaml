lab:
  setup: echo port=80 >/etc/app.conf
tasks:
  - fetch: {src: /etc/app.conf, dest: fetched}
  - again
  - fetch: {src: /etc/missing, dest: fetched}
--- # Recorded from the lab host, and never edited.
files:
  /etc/app.conf: |
    port=80
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
commands:
- task: 1
  command: '[C] dd count=1 iflag=fullblock if=/etc/app.conf bs=16777216 skip=0'
  probe: true
  stdout: |
    port=80
  stderr: |
    0+1 records in
    0+1 records out
    8 bytes copied, 0.00026157 s, 30.6 kB/s
