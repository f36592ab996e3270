lab:
  copy: [tests/modules/cases/packages-stand-ins/setup.sh]
  setup: sh /lab/setup.sh; touch /run/apk-lacks-index
tasks:
  - apk: {name: t-first}
  - apk: {name: t-old, state: latest}
  - apk: {name: t-new, update_cache: true}
  - apk: {name: t-new}
  - apk: {name: [t-gone, t-never], state: absent}
  - again
  - apk: {upgrade: true}
  - apk: {name: t-nope}
--- # Recorded from the lab host, and never edited.
files:
  /etc/apk/world: |
    t-old
    t-gone
commands:
- task: 1
  command: '[C] apk info -v'
  probe: true
  stdout: |
    t-gone-1.0-r0
    t-lib-1.0-r0
    t-old-1.0-r0
- task: 1
  command: '[C] apk add --simulate -- t-first'
  probe: true
  status: 1
  stderr: |
    ERROR: unable to select packages
- task: 1
  command: '[C] apk add --no-cache --simulate -- t-first'
  probe: true
  stdout: |
    (1/1) Installing t-first (2.0-r0)
    OK: 1 MiB in 3 packages
- task: 1
  command: '[C] apk add --update-cache -- t-first'
  stdout: |
    (1/1) Installing t-first (2.0-r0)
    OK: 1 MiB in 3 packages
  leaves:
    /etc/apk/world: |
      t-old
      t-gone
      t-first
- task: 2
  command: '[C] apk info -v'
  probe: true
  stdout: |
    t-first-2.0-r0
    t-gone-1.0-r0
    t-lib-1.0-r0
    t-old-1.0-r0
- task: 2
  command: '[C] apk add --upgrade --no-cache --simulate -- t-old'
  probe: true
  stdout: |
    (1/1) Upgrading t-old (1.0-r0 -> 2.0-r0)
    OK: 1 MiB in 3 packages
- task: 2
  command: '[C] apk add --upgrade --update-cache -- t-old'
  stdout: |
    (1/1) Upgrading t-old (1.0-r0 -> 2.0-r0)
    OK: 1 MiB in 3 packages
- task: 3
  command: '[C] apk info -v'
  probe: true
  stdout: |
    t-first-2.0-r0
    t-gone-1.0-r0
    t-lib-1.0-r0
    t-old-2.0-r0
- task: 3
  command: '[C] apk add --simulate -- t-new'
  probe: true
  status: 1
  stderr: |
    ERROR: unable to select packages
- task: 3
  command: '[C] apk add --no-cache --simulate -- t-new'
  probe: true
  stdout: |
    (1/1) Installing t-new (2.0-r0)
    OK: 1 MiB in 3 packages
- task: 3
  command: apk update
- task: 3
  after: 1
  command: '[C] apk add --simulate -- t-new'
  probe: true
  stdout: |
    (1/1) Installing t-new (2.0-r0)
    OK: 1 MiB in 3 packages
- task: 3
  after: 1
  command: '[C] apk add -- t-new'
  stdout: |
    (1/1) Installing t-new (2.0-r0)
    OK: 1 MiB in 3 packages
  leaves:
    /etc/apk/world: |
      t-old
      t-gone
      t-first
      t-new
- task: 4
  command: '[C] apk info -v'
  probe: true
  stdout: |
    t-first-2.0-r0
    t-gone-1.0-r0
    t-lib-1.0-r0
    t-new-2.0-r0
    t-old-2.0-r0
- task: 4
  command: '[C] apk add --simulate -- t-new'
  probe: true
  stdout: |
    OK: 1 MiB in 3 packages
- task: 5
  command: '[C] apk del --purge --simulate -- t-gone'
  probe: true
  stdout: |
    (1/1) Purging t-gone (1.0-r0)
    OK: 1 MiB in 3 packages
- task: 5
  command: '[C] apk del --purge -- t-gone'
  stdout: |
    (1/1) Purging t-gone (1.0-r0)
    OK: 1 MiB in 3 packages
  leaves:
    /etc/apk/world: |
      t-old
      t-first
      t-new
- task: 6
  command: '[C] apk info -v'
  probe: true
  stdout: |
    t-first-2.0-r0
    t-lib-1.0-r0
    t-new-2.0-r0
    t-old-2.0-r0
- task: 7
  command: '[C] apk upgrade --no-cache --simulate --'
  probe: true
  stdout: |
    (1/1) Upgrading t-lib (1.0-r0 -> 2.0-r0)
    OK: 1 MiB in 3 packages
- task: 7
  command: '[C] apk upgrade --update-cache --'
  stdout: |
    (1/1) Upgrading t-lib (1.0-r0 -> 2.0-r0)
    OK: 1 MiB in 3 packages
- task: 8
  command: '[C] apk info -v'
  probe: true
  stdout: |
    t-first-2.0-r0
    t-lib-2.0-r0
    t-new-2.0-r0
    t-old-2.0-r0
- task: 8
  command: '[C] apk add --simulate -- t-nope'
  probe: true
  status: 1
  stderr: |
    ERROR: unable to select packages
- task: 8
  command: '[C] apk add --no-cache --simulate -- t-nope'
  probe: true
  status: 1
  stderr: |
    ERROR: unable to select packages
