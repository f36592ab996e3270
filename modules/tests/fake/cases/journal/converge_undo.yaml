lab:
  copy: [tests/lab/recovery/released/journal.tar.gz]
  # Only root's part of the run is left.
  setup: |
    tar -C / -xzpf /lab/journal.tar.gz
    rm /srv/old/made/theirs
    sed -i '/"entry":"account"/d' /var/lib/converge/journal/*/log
tasks:
  - converge_undo: {run: missing}
  - converge_undo: {run: 20270102-161124-368-dd1d}
  - again
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
    lab-user:x:1001:1001::/home/lab-user:/bin/bash
  /srv/old/link:
    kind: Link
    content: setting
  /srv/old/made:
    kind: Directory
    uid: 1001
  /srv/old/secret: ''
  /srv/old/setting: |
    new
  /srv/old/setting.1329000.2027-01-02@16:11:24~: |
    old
  /var/lib/converge:
    kind: Directory
    mode: '700'
  /var/lib/converge/journal:
    kind: Directory
    mode: '700'
  /var/lib/converge/journal/20270102-161124-368-dd1d:
    kind: Directory
    mode: '700'
  /var/lib/converge/journal/20270102-161124-368-dd1d/1798906284561325: |
    old
  /var/lib/converge/journal/20270102-161124-368-dd1d/1798906284650332:
    kind: Directory
  /var/lib/converge/journal/20270102-161124-368-dd1d/log:
    mode: '600'
commands:
- task: 1
  command: '[C] [list() { read -r boot 2>/dev/null </proc/sys/kerne…]'
  probe: true
  stdout: |2

    run /var/lib/converge/journal/20270102-161124-368-dd1d
    identity 9c3e0332-7280-42c7-9b86-637f3e8ad067/104/1299112
    copies 1798906284561325 1798906284650332

    {"at":1798906284560515,"entry":"started","version":1,"command":"tests/lab/released/site.yaml","by":"admin@controller.example"}

    {"at":1798906284561325,"task":"copy","notifies":["Read it"],"entry":"file","path":"/srv/old/setting","before":{"kind":"file","mode":420,"uid":0,"gid":0,"accessed":1798906284,"modified":1798906284},"after":{"is":"file","sha256":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c"}}

    {"at":1798906284561420,"task":"copy","entry":"file","path":"/srv/old/setting.1329000.2027-01-02@16:11:24~","before":null,"after":{"is":"file","sha256":null}}

    {"at":1798906284650332,"task":"file","entry":"file","path":"/srv/old/gone","before":{"kind":"folder","mode":493,"uid":0,"gid":0,"accessed":1798906284,"modified":1798906284},"after":{"is":"absent"}}

    {"at":1798906284713060,"task":"file","entry":"file","path":"/srv/old/made","before":null,"after":{"is":"folder"}}


    {"at":1798906284877325,"task":"file","entry":"file","path":"/srv/old/link","before":null,"after":{"is":"link","target":"setting"}}

    {"at":1798906284899092,"task":"file","entry":"file","path":"/srv/old/secret","before":{"kind":"file","mode":384,"uid":0,"gid":0,"accessed":1798906284,"modified":1798906284},"after":{"is":"attributes"}}

    {"at":1798906284949862,"task":"Read it","entry":"handler","answers":["Read it","Read it"],"module":"ansible.builtin.shell","arguments":"{\"cmd\": \"cat /srv/old/setting >/run/read\"}"}

    {"at":1798906284952787,"entry":"finished"}
- task: 2
  command: '[_cv_resolve() { case $1 in '''') return 1 ;; /*) _cv…] attributes /srv/old/secret '''' 0 0 600 1798906284 1798906284 remove /srv/old/link '''' '''' '''' '''' '''' '''' remove /srv/old/made '''' '''' '''' '''' '''' '''' put-back /srv/old/gone /var/lib/converge/journal/20270102-161124-368-dd1d/1798906284650332 0 0 755 1798906284 1798906284 remove ''/srv/old/setting.1329000.2027-01-02@16:11:24~'' '''' '''' '''' '''' '''' '''' put-back /srv/old/setting /var/lib/converge/journal/20270102-161124-368-dd1d/1798906284561325 0 0 644 1798906284 1798906284'
  leaves:
    /srv/old/gone:
      kind: Directory
    /srv/old/link: null
    /srv/old/made: null
    /srv/old/secret:
      mode: '600'
    /srv/old/setting: |
      old
    /srv/old/setting.1329000.2027-01-02@16:11:24~: null
- task: 2
  after: 1
  command: /bin/sh -c 'cat /srv/old/setting >/run/read'
- task: 3
  command: '[C] [list() { read -r boot 2>/dev/null </proc/sys/kerne…]'
  probe: true
  stdout: |2

    run /var/lib/converge/journal/20270102-161124-368-dd1d
    identity 9c3e0332-7280-42c7-9b86-637f3e8ad067/104/1299112
    copies 1798906284561325 1798906284650332

    {"at":1798906284560515,"entry":"started","version":1,"command":"tests/lab/released/site.yaml","by":"admin@controller.example"}

    {"at":1798906284561325,"task":"copy","notifies":["Read it"],"entry":"file","path":"/srv/old/setting","before":{"kind":"file","mode":420,"uid":0,"gid":0,"accessed":1798906284,"modified":1798906284},"after":{"is":"file","sha256":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c"}}

    {"at":1798906284561420,"task":"copy","entry":"file","path":"/srv/old/setting.1329000.2027-01-02@16:11:24~","before":null,"after":{"is":"file","sha256":null}}

    {"at":1798906284650332,"task":"file","entry":"file","path":"/srv/old/gone","before":{"kind":"folder","mode":493,"uid":0,"gid":0,"accessed":1798906284,"modified":1798906284},"after":{"is":"absent"}}

    {"at":1798906284713060,"task":"file","entry":"file","path":"/srv/old/made","before":null,"after":{"is":"folder"}}


    {"at":1798906284877325,"task":"file","entry":"file","path":"/srv/old/link","before":null,"after":{"is":"link","target":"setting"}}

    {"at":1798906284899092,"task":"file","entry":"file","path":"/srv/old/secret","before":{"kind":"file","mode":384,"uid":0,"gid":0,"accessed":1798906284,"modified":1798906284},"after":{"is":"attributes"}}

    {"at":1798906284949862,"task":"Read it","entry":"handler","answers":["Read it","Read it"],"module":"ansible.builtin.shell","arguments":"{\"cmd\": \"cat /srv/old/setting >/run/read\"}"}

    {"at":1798906284952787,"entry":"finished"}

    {"at":1798943252646681,"entry":"restored"}

    {"at":1798943253078252,"entry":"repeated","of":1798906284949862}

    {"at":1798943253199781,"entry":"undone"}
