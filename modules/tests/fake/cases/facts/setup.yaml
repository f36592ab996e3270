lab:
  setup: |
    mkdir -p /etc/ansible/facts.d
    echo '{"tier": "web"}' >/etc/ansible/facts.d/app.fact
tasks:
  - setup: {gather_subset: ["!all", "!min", distribution, local, user]}
  - setup: {gather_subset: ["!all", "!min", distribution], filter: ansible_os_*}
  - setup: {gather_subset: nonsense}
--- # Recorded from the lab host, and never edited.
files:
  /bin:
    kind: Link
    content: usr/bin
  /etc/debian_version: |
    12.15
  /etc/group: |
    root:x:0:
  /etc/os-release:
    kind: Link
    content: ../usr/lib/os-release
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /proc:
    kind: Directory
    mode: '555'
  /proc/1:
    kind: Directory
    mode: '555'
  /proc/1/root:
    kind: Link
    content: /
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
commands:
- task: 1
  command: PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/sbin:/usr/sbin:/usr/local/sbin [C] [for file in "$2"/*.fact; do [ -f "$file" ] || [ -L…] 10 /etc/ansible/facts.d
  probe: true
  stdout: "/etc/ansible/facts.d/app.fact\0{\"tier\": \"web\"}\n\0\00\0"
