lab: {}
vars: {ansible_facts_modules: [setup]}
tasks:
  - gather_facts: {gather_subset: ["!all", "!min", pkg_mgr, service_mgr]}
--- # Recorded from the lab host, and never edited.
files:
  /bin:
    kind: Link
    content: usr/bin
  /etc/debian_version: |
    12.15
  /etc/group: |
    root:x:0:
  /etc/init.d:
    kind: Directory
  /etc/machine-id: |
    738476ea96a74eed9776d5dafe8c7d8e
  /etc/os-release:
    kind: Link
    content: ../usr/lib/os-release
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /lib:
    kind: Link
    content: usr/lib
  /proc:
    kind: Directory
    mode: '555'
  /proc/1:
    kind: Directory
    mode: '555'
  /proc/1/comm: |
    systemd
  /proc/1/root:
    kind: Link
    content: /
  /run/systemd/system:
    kind: Directory
  /sbin:
    kind: Link
    content: usr/sbin
  /usr/bin/apt-get:
    mode: '755'
  /usr/bin/dash:
    mode: '755'
    content: "\x7FELF\x02"
  /usr/bin/sh:
    kind: Link
    content: dash
  /usr/lib/os-release: |
    PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"
    NAME="Debian GNU/Linux"
    VERSION_ID="12"
    VERSION="12 (bookworm)"
    VERSION_CODENAME=bookworm
    ID=debian
    HOME_URL="https://www.debian.org/"
    SUPPORT_URL="https://www.debian.org/support"
    BUG_REPORT_URL="https://bugs.debian.org/"
  /usr/lib/systemd/systemd:
    mode: '755'
  /usr/sbin/init:
    kind: Link
    content: /lib/systemd/systemd
  /var/lib/dbus/machine-id:
    kind: Link
    content: /etc/machine-id
commands:
- task: 1
  command: PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/sbin:/usr/sbin:/usr/local/sbin [C] uname -snrvm
  probe: true
  stdout: |
    Linux target 7.3.0-fc-v793 #1 SMP PREEMPT_DYNAMIC Tue Jan  1 00:00:00 UTC 1980 x86_64
- task: 1
  command: PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/sbin:/usr/sbin:/usr/local/sbin [C] [python=/usr/bin/python3 [ -x $python ] || python=$…] 10 /etc/ansible/facts.d
  probe: true
- task: 1
  command: PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/sbin:/usr/sbin:/usr/local/sbin [C] [read -r name </proc/sys/kernel/hostname || name=$(…] 10 /etc/ansible/facts.d
  probe: true
  stdout: |
    198.19.90.11    target
