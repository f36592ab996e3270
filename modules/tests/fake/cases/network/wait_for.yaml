lab:
  setup: echo 'ready on 80' >/srv/log
tasks:
  - wait_for: {port: 22}
  - wait_for: {path: /srv/log, search_regex: 'on (\d+)'}
  - wait_for: {path: /srv/missing, timeout: 1}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv/log: |
    ready on 80
commands:
- task: 1
  command: '[C] [if command -v bash >/dev/null; then exec timeout $…] 127.0.0.1 22 5'
  probe: true
