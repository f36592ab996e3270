lab: {vm: true, image: plain+lvm2+thin-provisioning-tools}
tasks:
  - lvg: {vg: data, pvs: /dev/nvme0n1}
  - again
  - lvg: {vg: data, pvs: [/dev/nvme0n1, /dev/nvme1n1]}
  - lvg: {vg: data, pvs: /dev/nvme1n1}
  - lvg: {vg: other, pvs: /dev/nvme1n1}
  - lvg: {vg: data, state: absent}
--- # Recorded from the lab host, and never edited.
files:
  /dev/nvme0n1:
    kind: BlockDevice
    mode: '660'
    gid: 6
  /dev/nvme1n1:
    kind: BlockDevice
    mode: '660'
    gid: 6
  /etc/group: |
    root:x:0:
    disk:x:6:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
commands:
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgs --noheadings --nosuffix --separator '';'' --units b -o vg_size,vg_free,vg_extent_size,lv_count -- data'
  probe: true
  status: 5
  stderr: |2
      Volume group "data" not found
      Cannot process volume group data
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] pvs --noheadings --nosuffix --separator '';'' --units b -o pv_name,vg_name,pv_size,dev_size,pe_start --'
  probe: true
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin head -c…] /dev/nvme0n1'
  probe: true
  stdout: |2+

- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] pvcreate -f /dev/nvme0n1'
  stdout: |2
      Physical volume "/dev/nvme0n1" successfully created.
- task: 1
  after: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgcreate -s 4 data /dev/nvme0n1'
  stdout: |2
      Volume group "data" successfully created
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgs --noheadings --nosuffix --separator '';'' --units b -o vg_size,vg_free,vg_extent_size,lv_count -- data'
  probe: true
  stdout: |2
      4290772992;4290772992;4194304;0
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] pvs --noheadings --nosuffix --separator '';'' --units b -o pv_name,vg_name,pv_size,dev_size,pe_start --'
  probe: true
  stdout: |2
      /dev/nvme0n1;data;4290772992;4294967296;1048576
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin head -c…] /dev/nvme1n1'
  probe: true
  stdout: |2+

- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] pvcreate -f /dev/nvme1n1'
  stdout: |2
      Physical volume "/dev/nvme1n1" successfully created.
- task: 3
  after: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgextend data /dev/nvme1n1'
  stdout: |2
      Volume group "data" successfully extended
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgs --noheadings --nosuffix --separator '';'' --units b -o vg_size,vg_free,vg_extent_size,lv_count -- data'
  probe: true
  stdout: |2
      8581545984;8581545984;4194304;0
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] pvs --noheadings --nosuffix --separator '';'' --units b -o pv_name,vg_name,pv_size,dev_size,pe_start --'
  probe: true
  stdout: |2
      /dev/nvme0n1;data;4290772992;4294967296;1048576
      /dev/nvme1n1;data;4290772992;4294967296;1048576
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgreduce data /dev/nvme0n1'
  stdout: |2
      Removed "/dev/nvme0n1" from volume group "data"
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgs --noheadings --nosuffix --separator '';'' --units b -o vg_size,vg_free,vg_extent_size,lv_count -- other'
  probe: true
  status: 5
  stderr: |2
      Volume group "other" not found
      Cannot process volume group other
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] pvs --noheadings --nosuffix --separator '';'' --units b -o pv_name,vg_name,pv_size,dev_size,pe_start --'
  probe: true
  stdout: |2
      /dev/nvme0n1;;4294967296;4294967296;1048576
      /dev/nvme1n1;data;4290772992;4294967296;1048576
- task: 6
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgs --noheadings --nosuffix --separator '';'' --units b -o vg_size,vg_free,vg_extent_size,lv_count -- data'
  probe: true
  stdout: |2
      4290772992;4290772992;4194304;0
- task: 6
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgremove data'
  stdout: |2
      Volume group "data" successfully removed
