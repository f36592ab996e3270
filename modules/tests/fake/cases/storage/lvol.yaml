lab:
  vm: true
  image: plain+lvm2+thin-provisioning-tools
  setup: vgcreate data /dev/nvme0n1
tasks:
  - lvol: {vg: data, lv: web, size: 100m}
  - again
  - lvol: {vg: data, lv: web, size: 200m}
  - lvol: {vg: data, lv: web, size: 100m}
  - lvol: {vg: data, lv: huge, size: 1t}
  - lvol: {vg: data, lv: web, state: absent}
  - lvol: {vg: data, lv: web, state: absent, force: true}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgs --noheadings --nosuffix --separator '';'' --units m -o vg_size,vg_free,vg_extent_size,lv_count -- data'
  probe: true
  stdout: |2
      4092.00;4092.00;4.00;0
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] lvs --noheadings --nosuffix --separator '';'' --units m -o lv_name,lv_size,lv_attr -a -- data'
  probe: true
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] lvcreate --yes --size 100m --name web -- data'
  stdout: |2
      Logical volume "web" created.
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgs --noheadings --nosuffix --separator '';'' --units m -o vg_size,vg_free,vg_extent_size,lv_count -- data'
  probe: true
  stdout: |2
      4092.00;3992.00;4.00;1
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] lvs --noheadings --nosuffix --separator '';'' --units m -o lv_name,lv_size,lv_attr -a -- data'
  probe: true
  stdout: |2
      web;100.00;-wi-a-----
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] lvextend --size 200m -- data/web'
  stdout: |2
      Size of logical volume data/web changed from 100.00 MiB (25 extents) to 200.00 MiB (50 extents).
      Logical volume data/web successfully resized.
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgs --noheadings --nosuffix --separator '';'' --units m -o vg_size,vg_free,vg_extent_size,lv_count -- data'
  probe: true
  stdout: |2
      4092.00;3892.00;4.00;1
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] lvs --noheadings --nosuffix --separator '';'' --units m -o lv_name,lv_size,lv_attr -a -- data'
  probe: true
  stdout: |2
      web;200.00;-wi-a-----
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] vgs --noheadings --nosuffix --separator '';'' --units t -o vg_size,vg_free,vg_extent_size,lv_count -- data'
  probe: true
  stdout: |2
      0.00;0.00;0.00;1
- task: 5
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] lvs --noheadings --nosuffix --separator '';'' --units t -o lv_name,lv_size,lv_attr -a -- data'
  probe: true
  stdout: |2
      web;0.00;-wi-a-----
- task: 7
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] lvremove --force data/web'
  stdout: |2
      Logical volume "web" successfully removed.
