lab: {vm: true, image: plain+lvm2+thin-provisioning-tools}
tasks:
  - modprobe: {name: dummy, params: numdummies=2, persistent: present}
  - again
  - modprobe: {name: dummy, state: absent, persistent: absent}
  - modprobe: {name: missing}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/modprobe.d:
    kind: Directory
  /etc/modules-load.d:
    kind: Directory
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
commands:
- task: 1
  command: '[C] [modules=$(cat /proc/modules) || exit 2 builtin=/li…] dummy'
  probe: true
  status: 1
- task: 1
  command: '[C] [for folder; do for file in "$folder"*.conf; do [ !…] /etc/modules-load.d/ /etc/modprobe.d/'
  probe: true
  stdout: "/etc/modules-load.d/modules.conf\0# /etc/modules: kernel modules to load at boot time.\n#\n# This file contains the names of kernel modules that should be loaded\n# at boot time, one per line. Lines beginning with \"#\" are ignored.\n# Parameters can be specified after the module name.\n\n\0"
- task: 1
  command: '[C] [C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] modprobe -n -- dummy numdummies=2'
  probe: true
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] modprobe -- dummy numdummies=2'
- task: 1
  after: 1
  command: '[C] [modules=$(cat /proc/modules) || exit 2 builtin=/li…] dummy'
  probe: true
- task: 2
  command: '[C] [for folder; do for file in "$folder"*.conf; do [ !…] /etc/modules-load.d/ /etc/modprobe.d/'
  probe: true
  stdout: "/etc/modules-load.d/dummy.conf\0dummy\n\0/etc/modules-load.d/modules.conf\0# /etc/modules: kernel modules to load at boot time.\n#\n# This file contains the names of kernel modules that should be loaded\n# at boot time, one per line. Lines beginning with \"#\" are ignored.\n# Parameters can be specified after the module name.\n\n\0/etc/modprobe.d/dummy.conf\0options dummy numdummies=2\n\0"
- task: 3
  command: '[C] [C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] modprobe -r -n -- dummy'
  probe: true
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] modprobe -r -- dummy'
- task: 4
  command: '[C] [modules=$(cat /proc/modules) || exit 2 builtin=/li…] missing'
  probe: true
  status: 1
- task: 4
  command: '[C] [C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] modprobe -n -- missing'
  probe: true
  status: 1
  stderr: |
    modprobe: FATAL: Module missing not found in directory /lib/modules/6.1.0-50-cloud-amd64
