lab: {}
tasks:
  - debconf: {name: app, question: app/port, vtype: string, value: "80"}
  - again
  - debconf: {name: app}
  - debconf: {name: app, question: app/port}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] debconf-show -- app'
  probe: true
- task: 1
  command: debconf-set-selections
  input: |
    app app/port string 80
- task: 2
  command: '[C] debconf-show -- app'
  probe: true
  stdout: |
    * app/port: 80
