lab: {}
tasks:
  - wait_for_connection: {}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[:]'
