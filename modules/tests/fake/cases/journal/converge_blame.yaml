lab:
  copy: [tests/lab/recovery/released/journal.tar.gz]
  # Only root's part of the run is left.
  setup: |
    tar -C / -xzpf /lab/journal.tar.gz
    sed -i '/"entry":"account"/d' /var/lib/converge/journal/*/log
    echo edited >/srv/old/setting
tasks:
  - converge_blame: {path: /srv/old/made}
  - converge_blame: {path: /srv/old/gone/inside}
  - converge_blame: {path: /srv/nothing}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
    lab-user:x:1001:1001::/home/lab-user:/bin/bash
  /srv/old/made:
    kind: Directory
    uid: 1001
  /var/lib/converge:
    kind: Directory
    mode: '700'
  /var/lib/converge/journal:
    kind: Directory
    mode: '700'
  /var/lib/converge/journal/20270102-161124-368-dd1d:
    kind: Directory
    mode: '700'
  /var/lib/converge/journal/20270102-161124-368-dd1d/log:
    mode: '600'
commands:
- task: 1
  command: '[C] [list() { read -r boot 2>/dev/null </proc/sys/kerne…] logs'
  probe: true
  stdout: |
    ==> /var/lib/converge/journal/20270102-161124-368-dd1d/log <==

    {"at":1798906284560515,"entry":"started","version":1,"command":"tests/lab/released/site.yaml","by":"admin@controller.example"}

    {"at":1798906284561325,"task":"copy","notifies":["Read it"],"entry":"file","path":"/srv/old/setting","before":{"kind":"file","mode":420,"uid":0,"gid":0,"accessed":1798906284,"modified":1798906284},"after":{"is":"file","sha256":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c"}}

    {"at":1798906284561420,"task":"copy","entry":"file","path":"/srv/old/setting.1329000.2027-01-02@16:11:24~","before":null,"after":{"is":"file","sha256":null}}

    {"at":1798906284650332,"task":"file","entry":"file","path":"/srv/old/gone","before":{"kind":"folder","mode":493,"uid":0,"gid":0,"accessed":1798906284,"modified":1798906284},"after":{"is":"absent"}}

    {"at":1798906284713060,"task":"file","entry":"file","path":"/srv/old/made","before":null,"after":{"is":"folder"}}


    {"at":1798906284877325,"task":"file","entry":"file","path":"/srv/old/link","before":null,"after":{"is":"link","target":"setting"}}

    {"at":1798906284899092,"task":"file","entry":"file","path":"/srv/old/secret","before":{"kind":"file","mode":384,"uid":0,"gid":0,"accessed":1798906284,"modified":1798906284},"after":{"is":"attributes"}}

    {"at":1798906284949862,"task":"Read it","entry":"handler","answers":["Read it","Read it"],"module":"ansible.builtin.shell","arguments":"{\"cmd\": \"cat /srv/old/setting >/run/read\"}"}

    {"at":1798906284952787,"entry":"finished"}
