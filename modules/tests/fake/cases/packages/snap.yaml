lab:
  copy: [tests/modules/cases/packages-stand-ins/setup.sh]
  setup: sh /lab/setup.sh
tasks:
  - snap: {name: t-new, classic: true, options: [port=80]}
  - again
  - snap: {name: t-edge, channel: edge}
  - snap: {name: t-off, state: disabled}
  - snap: {name: t-gone, state: absent}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] snap version'
  probe: true
  stdout: |
    snap 2.60
    snapd 2.60
- task: 1
  command: '[C] snap list'
  probe: true
  stdout: |
    Name Version Rev Tracking Publisher Notes
    t-edge 1.0 1 latest/stable lab -
    t-gone 1.0 1 latest/stable lab -
    t-off 1.0 1 latest/stable lab -
- task: 1
  command: '[C] snap get -d t-new'
  probe: true
  stdout: |
    {}
- task: 1
  command: snap install --classic t-new
  stdout: |
    t-new installed
- task: 1
  after: 1
  command: snap set t-new port=80
- task: 2
  command: '[C] snap list'
  probe: true
  stdout: |
    Name Version Rev Tracking Publisher Notes
    t-edge 1.0 1 latest/stable lab -
    t-gone 1.0 1 latest/stable lab -
    t-new 1.0 1 latest/stable lab classic
    t-off 1.0 1 latest/stable lab -
- task: 2
  command: '[C] snap get -d t-new'
  probe: true
  stdout: |
    {"port": "80"}
- task: 3
  command: snap refresh --channel edge t-edge
  stdout: |
    t-edge installed
- task: 4
  command: '[C] snap list'
  probe: true
  stdout: |
    Name Version Rev Tracking Publisher Notes
    t-edge 1.0 1 latest/edge lab -
    t-gone 1.0 1 latest/stable lab -
    t-new 1.0 1 latest/stable lab classic
    t-off 1.0 1 latest/stable lab -
- task: 4
  command: snap disable t-off
- task: 5
  command: '[C] snap list'
  probe: true
  stdout: |
    Name Version Rev Tracking Publisher Notes
    t-edge 1.0 1 latest/edge lab -
    t-gone 1.0 1 latest/stable lab -
    t-new 1.0 1 latest/stable lab classic
    t-off 1.0 1 latest/stable lab disabled
- task: 5
  command: snap remove t-gone
