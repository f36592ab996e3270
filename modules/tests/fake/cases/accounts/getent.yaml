lab: {}
tasks:
  - getent: {database: passwd, key: root}
  - getent: {database: group, key: missing, fail_key: false}
  - getent: {database: group, key: missing}
  - getent: {database: nonsense}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] getent passwd root'
  probe: true
  stdout: |
    root:x:0:0:root:/root:/bin/bash
- task: 2
  command: '[C] getent group missing'
  probe: true
  status: 2
- task: 4
  command: '[C] getent nonsense'
  probe: true
  status: 1
  stdout: |
    Try `getent --help' or `getent --usage' for more information.
  stderr: |
    Unknown database: nonsense
