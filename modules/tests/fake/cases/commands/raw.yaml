lab: {}
tasks:
  - raw: {free_form: echo one; echo two}
  - raw: {free_form: exit 3}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: /bin/bash -c 'echo one; echo two'
  stdout: |
    one
    two
- task: 2
  command: /bin/bash -c 'exit 3'
  status: 3
