lab:
  image: plain+acl+attr+bindfs+cron+e2fsprogs+locales+rsync
  copy: [tests/modules/cases/storage-filesystem/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - filesystem: {dev: /srv/images/new one, fstype: ext4, opts: -q}
  - again
  - filesystem: {dev: /srv/images/used, fstype: ext4}
  - filesystem: {dev: /srv/images/grown, fstype: ext2, resizefs: true}
  - filesystem: {dev: /srv/images/wiped, state: absent}
  - filesystem: {dev: /srv/images/missing, fstype: ext4}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv/images/grown: ''
  /srv/images/new one: ''
  /srv/images/used: ''
  /srv/images/wiped: ''
commands:
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin head -c…] ''/srv/images/new one'''
  probe: true
  stdout: |2+

- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] mkfs.ext4 -F -q ''/srv/images/new one'''
  leaves:
    /srv/images/new one: ''
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin head -c…] ''/srv/images/new one'''
  probe: true
  stdout: |
    /srv/images/new one: UUID="3ba3cdc1-7ed5-4356-8781-e2bd03b3e74c" BLOCK_SIZE="1024" TYPE="ext4"
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin head -c…] /srv/images/used'
  probe: true
  stdout: |
    /srv/images/used: LABEL="old" UUID="11111111-1111-1111-1111-111111111111" BLOCK_SIZE="1024" TYPE="ext2"
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin head -c…] /srv/images/grown'
  probe: true
  stdout: |
    /srv/images/grown: LABEL="old" UUID="11111111-1111-1111-1111-111111111111" BLOCK_SIZE="1024" TYPE="ext2"
- task: 4
  command: '[C] [C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin device=…] measure ext /srv/images/grown'
  probe: true
  stdout: |
    25165824 16777216 1024
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin device=…] grow ext /srv/images/grown'
  stdout: |+
    Resizing the filesystem on /srv/images/grown to 24576 (1k) blocks.
    The filesystem on /srv/images/grown is now 24576 (1k) blocks long.

  stderr: |
    resize2fs 1.47.0 (5-Feb-2023)
  leaves:
    /srv/images/grown: ''
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin head -c…] /srv/images/wiped'
  probe: true
  stdout: |
    /srv/images/wiped: LABEL="old" UUID="11111111-1111-1111-1111-111111111111" BLOCK_SIZE="1024" TYPE="ext2"
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] wipefs --all /srv/images/wiped'
  stdout: |
    /srv/images/wiped: 2 bytes were erased at offset 0x00000438 (ext2): 53 ef
  leaves:
    /srv/images/wiped: ''
- task: 6
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin head -c…] /srv/images/missing'
  probe: true
  status: 1
  stderr: |
    head: cannot open '/srv/images/missing' for reading: No such file or directory
