lab:
  setup: echo text >/srv/file; ln -s file /srv/link; ln -s loop /srv/loop
tasks:
  - stat: {path: /srv/file}
  - stat: {path: /srv/link, get_mime: false, get_attributes: false}
  - stat: {path: /srv/missing}
  - stat: {path: /srv/loop, follow: true}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv/file: |
    text
  /srv/link:
    kind: Link
    content: file
  /srv/loop:
    kind: Link
    content: loop
commands:
- task: 1
  command: '[C] [[ -e "$1" ] && exec file -b --mime-type --mime-enc…] /srv/file'
  probe: true
  status: 127
  stderr: |
    /bin/sh: 35: exec: file: not found
- task: 1
  command: '[C] [[ ! -L "$1" ] && { [ -f "$1" ] || [ -d "$1" ]; } &…] /srv/file'
  probe: true
  stdout: |
    298080424  --------------e------- /srv/file
- task: 3
  command: '[C] [[ -e "$1" ] && exec file -b --mime-type --mime-enc…] /srv/missing'
  probe: true
  status: 1
- task: 3
  command: '[C] [[ ! -L "$1" ] && { [ -f "$1" ] || [ -d "$1" ]; } &…] /srv/missing'
  probe: true
  status: 1
- task: 4
  command: '[C] [[ -e "$1" ] && exec file -b --mime-type --mime-enc…] /srv/loop'
  probe: true
  status: 1
- task: 4
  command: '[C] [[ ! -L "$1" ] && { [ -f "$1" ] || [ -d "$1" ]; } &…] /srv/loop'
  probe: true
  status: 1
