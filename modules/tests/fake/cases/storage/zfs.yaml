lab:
  image: plain+e2fsprogs+dosfstools+parted+zfs-fuse
  copy: [tests/modules/cases/storage-zfs/setup.sh]
  setup: |
    sh -e /lab/setup.sh
    zfs clone tank/kept@base tank/elsewhere
    zfs snapshot tank/kept/child@old
tasks:
  - zfs: {name: tank/new, state: present, extra_zfs_properties: {quota: 1.5M, atime: false}}
  - again
  - zfs: {name: tank/kept/child, state: present, extra_zfs_properties: {atime: false, quota: 5M}}
  - zfs: {name: tank/leaving, state: absent}
  # With Ansible each of these destroys more than it names.
  - zfs: {name: tank/kept@old, state: absent}
  - zfs: {name: tank/kept, state: absent}
  - zfs: {name: tank, state: absent}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs list -H -o name tank'
  probe: true
  stdout: |
    tank
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs get -H -p -o name,source,value type,quota,atime tank/new'
  probe: true
  status: 1
  stderr: |
    cannot open 'tank/new': dataset does not exist
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs create -p -o quota=1.5M -o atime=off tank/new'
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs get -H -p -o name,source,value type,quota,atime tank/new'
  probe: true
  stdout: "tank/new\t-\tfilesystem\ntank/new\tlocal\t1572864\ntank/new\tlocal\toff\n"
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs get -H -p -o name,source,value type,atime,quota tank/kept/child'
  probe: true
  stdout: "tank/kept/child\t-\tfilesystem\ntank/kept/child\tinherited from tank/kept\toff\ntank/kept/child\tdefault\t0\n"
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs set atime=off tank/kept/child'
- task: 3
  after: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs set quota=5M tank/kept/child'
- task: 3
  after: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs get -H -p -o name,source,value type,atime,quota tank/kept/child'
  probe: true
  stdout: "tank/kept/child\t-\tfilesystem\ntank/kept/child\tlocal\toff\ntank/kept/child\tlocal\t5242880\n"
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs get -H -p -o name,source,value type tank/leaving'
  probe: true
  stdout: "tank/leaving\t-\tfilesystem\n"
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs list -H -r -t filesystem,volume -o name,origin tank'
  probe: true
  stdout: "tank\t-\ntank/elsewhere\ttank/kept@base\ntank/kept\t-\ntank/kept/child\t-\ntank/leaving\t-\ntank/leaving/child\t-\ntank/leaving/clone\ttank/leaving/child@one\ntank/new\t-\n"
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs destroy -r tank/leaving'
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs get -H -p -o name,source,value type tank/kept@old'
  probe: true
  stdout: "tank/kept@old\t-\tsnapshot\n"
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs list -H -r -t filesystem,volume -o name,origin tank'
  probe: true
  stdout: "tank\t-\ntank/elsewhere\ttank/kept@base\ntank/kept\t-\ntank/kept/child\t-\ntank/new\t-\n"
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs destroy tank/kept@old'
- task: 6
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs get -H -p -o name,source,value type tank/kept'
  probe: true
  stdout: "tank/kept\t-\tfilesystem\n"
- task: 7
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] zfs get -H -p -o name,source,value type tank'
  probe: true
  stdout: "tank\t-\tfilesystem\n"
