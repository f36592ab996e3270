lab:
  setup: echo '# kept' >/etc/sysctl.conf
tasks:
  - sysctl: {name: net.ipv4.ip_default_ttl, value: "70", sysctl_set: true}
  - again
  - sysctl: {name: net.ipv4.no_such_key, value: "1", sysctl_set: true}
  - sysctl: {name: net.ipv4.ip_default_ttl, state: absent, reload: false}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /etc/sysctl.conf: |
    # kept
commands:
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] sysctl -e -n -- net.ipv4.ip_default_ttl'
  probe: true
  stdout: |
    64
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] sysctl -w -- net.ipv4.ip_default_ttl=70'
  stdout: |
    net.ipv4.ip_default_ttl = 70
- task: 1
  after: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] sysctl -p -- /etc/sysctl.conf'
  stdout: |
    net.ipv4.ip_default_ttl = 70
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] sysctl -e -n -- net.ipv4.ip_default_ttl'
  probe: true
  stdout: |
    70
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] sysctl -e -n -- net.ipv4.no_such_key'
  probe: true
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] sysctl -w -- net.ipv4.no_such_key=1'
  status: 1
  stderr: |
    sysctl: cannot stat /proc/sys/net/ipv4/no_such_key: No such file or directory
