lab:
  setup: useradd app
project:
  motd: "Welcome\n"
  site/index: "index\n"
  site/inner/page: "page\n"
tasks:
  - copy: {src: motd, dest: /srv/motd, owner: app, mode: "640"}
  - again
  - copy: {content: "Goodbye\n", dest: /srv/motd, backup: true, validate: test -s %s}
  - copy: {content: "", dest: /srv/motd, validate: test -s %s}
  - copy: {src: /srv/motd, dest: /srv/second, remote_src: true}
  - copy: {src: site, dest: /srv, mode: "644"}
  - copy: {content: x, dest: /srv/missing/file}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
    app:x:1002:1002::/home/app:/bin/sh
  /srv:
    kind: Directory
commands:
- task: 3
  command: test -s /srv/.converge-34a04005-1-f200ce83.tmp
- task: 4
  command: test -s /srv/.converge-34a04005-1-3c29f3ef.tmp
  status: 1
