lab: {}
tasks:
  - ping: {}
  - ping: {data: crash}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] [:]'
  probe: true
