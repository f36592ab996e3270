lab:
  setup: echo '# kept' >/etc/fstab
tasks:
  - mount: {path: /srv/cache, src: tmpfs, fstype: tmpfs, opts: size=1m, state: mounted}
  - again
  - mount: {path: /srv/cache, src: tmpfs, fstype: tmpfs, opts: size=2m, state: mounted}
  - mount: {path: /srv/bad, src: none, fstype: nonsense, state: mounted}
  - mount: {path: /srv/cache, state: absent}
--- # Recorded from the lab host, and never edited.
files:
  /etc/fstab: |
    # kept
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /proc:
    kind: Directory
    mode: '555'
  /proc/106:
    kind: Directory
    mode: '555'
  /proc/106/mounts:
    mode: '444'
    content: |
      fuse-overlayfs / fuse.fuse-overlayfs rw,nodev,noatime,user_id=0,group_id=0,default_permissions,allow_other 0 0
      proc /proc proc rw,nosuid,nodev,noexec,relatime 0 0
      tmpfs /dev tmpfs rw,nosuid,size=65536k,mode=755 0 0
      devpts /dev/pts devpts rw,nosuid,noexec,relatime,gid=5,mode=620,ptmxmode=666 0 0
      sysfs /sys sysfs ro,nosuid,nodev,noexec,relatime 0 0
      tmpfs /sys/fs/cgroup tmpfs ro,nosuid,nodev,noexec,size=4096k,nr_inodes=1024,mode=755 0 0
      cgroup /sys/fs/cgroup/cpu cgroup rw,nosuid,nodev,noexec,relatime,cpu 0 0
      cgroup /sys/fs/cgroup/cpuacct cgroup rw,nosuid,nodev,noexec,relatime,cpuacct 0 0
      cgroup /sys/fs/cgroup/cpuset cgroup rw,nosuid,nodev,noexec,relatime,cpuset 0 0
      cgroup /sys/fs/cgroup/memory cgroup rw,nosuid,nodev,noexec,relatime,memory 0 0
      cgroup /sys/fs/cgroup/devices cgroup rw,nosuid,nodev,noexec,relatime,devices 0 0
      cgroup /sys/fs/cgroup/freezer cgroup rw,nosuid,nodev,noexec,relatime,freezer 0 0
      cgroup /sys/fs/cgroup/blkio cgroup rw,nosuid,nodev,noexec,relatime,blkio 0 0
      cgroup /sys/fs/cgroup/pids cgroup rw,nosuid,nodev,noexec,relatime,pids 0 0
      systemd /sys/fs/cgroup/systemd cgroup rw,nosuid,nodev,noexec,relatime,name=systemd 0 0
      mqueue /dev/mqueue mqueue rw,nosuid,nodev,noexec,relatime 0 0
      shm /dev/shm tmpfs rw,nosuid,nodev,noexec,relatime,size=65536k 0 0
      tmpfs /run tmpfs rw,nosuid,nodev,noexec,relatime 0 0
      /dev/vda /etc/resolv.conf ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
      /dev/vda /etc/hostname ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
      /dev/vda /etc/hosts ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
      tmpfs /run/lock tmpfs rw,nosuid,nodev,noexec,relatime 0 0
      /dev/vda /var/lib/docker ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
      proc /proc/bus proc ro,nosuid,nodev,noexec,relatime 0 0
      proc /proc/fs proc ro,nosuid,nodev,noexec,relatime 0 0
      proc /proc/irq proc ro,nosuid,nodev,noexec,relatime 0 0
      proc /proc/sys proc ro,nosuid,nodev,noexec,relatime 0 0
      tmpfs /proc/acpi tmpfs ro,relatime 0 0
      tmpfs /proc/keys tmpfs rw,nosuid,size=65536k,mode=755 0 0
      tmpfs /proc/timer_list tmpfs rw,nosuid,size=65536k,mode=755 0 0
      tmpfs /sys/firmware tmpfs ro,relatime 0 0
      proc /proc/sys/net proc rw,nosuid,nodev,noexec,relatime 0 0
      tmpfs /proc/sys/kernel/random/boot_id tmpfs rw,nosuid,nodev,noexec,relatime 0 0
      cgroup2 /sys/fs/cgroup/unified cgroup2 rw,nosuid,nodev,noexec,relatime 0 0
  /proc/self:
    kind: Link
    content: '106'
  /srv:
    kind: Directory
commands:
- task: 1
  after: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] mount -- /srv/cache'
  leaves:
    /proc/106/mounts:
      mode: '444'
      content: |
        fuse-overlayfs / fuse.fuse-overlayfs rw,nodev,noatime,user_id=0,group_id=0,default_permissions,allow_other 0 0
        proc /proc proc rw,nosuid,nodev,noexec,relatime 0 0
        tmpfs /dev tmpfs rw,nosuid,size=65536k,mode=755 0 0
        devpts /dev/pts devpts rw,nosuid,noexec,relatime,gid=5,mode=620,ptmxmode=666 0 0
        sysfs /sys sysfs ro,nosuid,nodev,noexec,relatime 0 0
        tmpfs /sys/fs/cgroup tmpfs ro,nosuid,nodev,noexec,size=4096k,nr_inodes=1024,mode=755 0 0
        cgroup /sys/fs/cgroup/cpu cgroup rw,nosuid,nodev,noexec,relatime,cpu 0 0
        cgroup /sys/fs/cgroup/cpuacct cgroup rw,nosuid,nodev,noexec,relatime,cpuacct 0 0
        cgroup /sys/fs/cgroup/cpuset cgroup rw,nosuid,nodev,noexec,relatime,cpuset 0 0
        cgroup /sys/fs/cgroup/memory cgroup rw,nosuid,nodev,noexec,relatime,memory 0 0
        cgroup /sys/fs/cgroup/devices cgroup rw,nosuid,nodev,noexec,relatime,devices 0 0
        cgroup /sys/fs/cgroup/freezer cgroup rw,nosuid,nodev,noexec,relatime,freezer 0 0
        cgroup /sys/fs/cgroup/blkio cgroup rw,nosuid,nodev,noexec,relatime,blkio 0 0
        cgroup /sys/fs/cgroup/pids cgroup rw,nosuid,nodev,noexec,relatime,pids 0 0
        systemd /sys/fs/cgroup/systemd cgroup rw,nosuid,nodev,noexec,relatime,name=systemd 0 0
        mqueue /dev/mqueue mqueue rw,nosuid,nodev,noexec,relatime 0 0
        shm /dev/shm tmpfs rw,nosuid,nodev,noexec,relatime,size=65536k 0 0
        tmpfs /run tmpfs rw,nosuid,nodev,noexec,relatime 0 0
        /dev/vda /etc/resolv.conf ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        /dev/vda /etc/hostname ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        /dev/vda /etc/hosts ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        tmpfs /run/lock tmpfs rw,nosuid,nodev,noexec,relatime 0 0
        /dev/vda /var/lib/docker ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        proc /proc/bus proc ro,nosuid,nodev,noexec,relatime 0 0
        proc /proc/fs proc ro,nosuid,nodev,noexec,relatime 0 0
        proc /proc/irq proc ro,nosuid,nodev,noexec,relatime 0 0
        proc /proc/sys proc ro,nosuid,nodev,noexec,relatime 0 0
        tmpfs /proc/acpi tmpfs ro,relatime 0 0
        tmpfs /proc/keys tmpfs rw,nosuid,size=65536k,mode=755 0 0
        tmpfs /proc/timer_list tmpfs rw,nosuid,size=65536k,mode=755 0 0
        tmpfs /sys/firmware tmpfs ro,relatime 0 0
        proc /proc/sys/net proc rw,nosuid,nodev,noexec,relatime 0 0
        tmpfs /proc/sys/kernel/random/boot_id tmpfs rw,nosuid,nodev,noexec,relatime 0 0
        cgroup2 /sys/fs/cgroup/unified cgroup2 rw,nosuid,nodev,noexec,relatime 0 0
        tmpfs /srv/cache tmpfs rw,relatime,size=1024k 0 0
    /srv/cache:
      kind: Directory
      mode: '1777'
- task: 3
  after: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] mount -o remount -- /srv/cache'
  leaves:
    /proc/106/mounts:
      mode: '444'
      content: |
        fuse-overlayfs / fuse.fuse-overlayfs rw,nodev,noatime,user_id=0,group_id=0,default_permissions,allow_other 0 0
        proc /proc proc rw,nosuid,nodev,noexec,relatime 0 0
        tmpfs /dev tmpfs rw,nosuid,size=65536k,mode=755 0 0
        devpts /dev/pts devpts rw,nosuid,noexec,relatime,gid=5,mode=620,ptmxmode=666 0 0
        sysfs /sys sysfs ro,nosuid,nodev,noexec,relatime 0 0
        tmpfs /sys/fs/cgroup tmpfs ro,nosuid,nodev,noexec,size=4096k,nr_inodes=1024,mode=755 0 0
        cgroup /sys/fs/cgroup/cpu cgroup rw,nosuid,nodev,noexec,relatime,cpu 0 0
        cgroup /sys/fs/cgroup/cpuacct cgroup rw,nosuid,nodev,noexec,relatime,cpuacct 0 0
        cgroup /sys/fs/cgroup/cpuset cgroup rw,nosuid,nodev,noexec,relatime,cpuset 0 0
        cgroup /sys/fs/cgroup/memory cgroup rw,nosuid,nodev,noexec,relatime,memory 0 0
        cgroup /sys/fs/cgroup/devices cgroup rw,nosuid,nodev,noexec,relatime,devices 0 0
        cgroup /sys/fs/cgroup/freezer cgroup rw,nosuid,nodev,noexec,relatime,freezer 0 0
        cgroup /sys/fs/cgroup/blkio cgroup rw,nosuid,nodev,noexec,relatime,blkio 0 0
        cgroup /sys/fs/cgroup/pids cgroup rw,nosuid,nodev,noexec,relatime,pids 0 0
        systemd /sys/fs/cgroup/systemd cgroup rw,nosuid,nodev,noexec,relatime,name=systemd 0 0
        mqueue /dev/mqueue mqueue rw,nosuid,nodev,noexec,relatime 0 0
        shm /dev/shm tmpfs rw,nosuid,nodev,noexec,relatime,size=65536k 0 0
        tmpfs /run tmpfs rw,nosuid,nodev,noexec,relatime 0 0
        /dev/vda /etc/resolv.conf ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        /dev/vda /etc/hostname ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        /dev/vda /etc/hosts ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        tmpfs /run/lock tmpfs rw,nosuid,nodev,noexec,relatime 0 0
        /dev/vda /var/lib/docker ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        proc /proc/bus proc ro,nosuid,nodev,noexec,relatime 0 0
        proc /proc/fs proc ro,nosuid,nodev,noexec,relatime 0 0
        proc /proc/irq proc ro,nosuid,nodev,noexec,relatime 0 0
        proc /proc/sys proc ro,nosuid,nodev,noexec,relatime 0 0
        tmpfs /proc/acpi tmpfs ro,relatime 0 0
        tmpfs /proc/keys tmpfs rw,nosuid,size=65536k,mode=755 0 0
        tmpfs /proc/timer_list tmpfs rw,nosuid,size=65536k,mode=755 0 0
        tmpfs /sys/firmware tmpfs ro,relatime 0 0
        proc /proc/sys/net proc rw,nosuid,nodev,noexec,relatime 0 0
        tmpfs /proc/sys/kernel/random/boot_id tmpfs rw,nosuid,nodev,noexec,relatime 0 0
        cgroup2 /sys/fs/cgroup/unified cgroup2 rw,nosuid,nodev,noexec,relatime 0 0
        tmpfs /srv/cache tmpfs rw,relatime,size=2048k 0 0
- task: 4
  after: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] mount -- /srv/bad'
  status: 32
  stderr: |
    mount: /srv/bad: unknown filesystem type 'nonsense'.
           dmesg(1) may have more information after failed mount system call.
- task: 4
  after: 3
  command: rmdir -- /srv/bad
  leaves:
    /srv/bad: null
- task: 5
  after: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] umount -- /srv/cache'
  leaves:
    /proc/106/mounts:
      mode: '444'
      content: |
        fuse-overlayfs / fuse.fuse-overlayfs rw,nodev,noatime,user_id=0,group_id=0,default_permissions,allow_other 0 0
        proc /proc proc rw,nosuid,nodev,noexec,relatime 0 0
        tmpfs /dev tmpfs rw,nosuid,size=65536k,mode=755 0 0
        devpts /dev/pts devpts rw,nosuid,noexec,relatime,gid=5,mode=620,ptmxmode=666 0 0
        sysfs /sys sysfs ro,nosuid,nodev,noexec,relatime 0 0
        tmpfs /sys/fs/cgroup tmpfs ro,nosuid,nodev,noexec,size=4096k,nr_inodes=1024,mode=755 0 0
        cgroup /sys/fs/cgroup/cpu cgroup rw,nosuid,nodev,noexec,relatime,cpu 0 0
        cgroup /sys/fs/cgroup/cpuacct cgroup rw,nosuid,nodev,noexec,relatime,cpuacct 0 0
        cgroup /sys/fs/cgroup/cpuset cgroup rw,nosuid,nodev,noexec,relatime,cpuset 0 0
        cgroup /sys/fs/cgroup/memory cgroup rw,nosuid,nodev,noexec,relatime,memory 0 0
        cgroup /sys/fs/cgroup/devices cgroup rw,nosuid,nodev,noexec,relatime,devices 0 0
        cgroup /sys/fs/cgroup/freezer cgroup rw,nosuid,nodev,noexec,relatime,freezer 0 0
        cgroup /sys/fs/cgroup/blkio cgroup rw,nosuid,nodev,noexec,relatime,blkio 0 0
        cgroup /sys/fs/cgroup/pids cgroup rw,nosuid,nodev,noexec,relatime,pids 0 0
        systemd /sys/fs/cgroup/systemd cgroup rw,nosuid,nodev,noexec,relatime,name=systemd 0 0
        mqueue /dev/mqueue mqueue rw,nosuid,nodev,noexec,relatime 0 0
        shm /dev/shm tmpfs rw,nosuid,nodev,noexec,relatime,size=65536k 0 0
        tmpfs /run tmpfs rw,nosuid,nodev,noexec,relatime 0 0
        /dev/vda /etc/resolv.conf ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        /dev/vda /etc/hostname ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        /dev/vda /etc/hosts ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        tmpfs /run/lock tmpfs rw,nosuid,nodev,noexec,relatime 0 0
        /dev/vda /var/lib/docker ext4 rw,relatime,discard,no_prefetch_block_bitmaps,resv_strict,resuid=65534,resgid=65534 0 0
        proc /proc/bus proc ro,nosuid,nodev,noexec,relatime 0 0
        proc /proc/fs proc ro,nosuid,nodev,noexec,relatime 0 0
        proc /proc/irq proc ro,nosuid,nodev,noexec,relatime 0 0
        proc /proc/sys proc ro,nosuid,nodev,noexec,relatime 0 0
        tmpfs /proc/acpi tmpfs ro,relatime 0 0
        tmpfs /proc/keys tmpfs rw,nosuid,size=65536k,mode=755 0 0
        tmpfs /proc/timer_list tmpfs rw,nosuid,size=65536k,mode=755 0 0
        tmpfs /sys/firmware tmpfs ro,relatime 0 0
        proc /proc/sys/net proc rw,nosuid,nodev,noexec,relatime 0 0
        tmpfs /proc/sys/kernel/random/boot_id tmpfs rw,nosuid,nodev,noexec,relatime 0 0
        cgroup2 /sys/fs/cgroup/unified cgroup2 rw,nosuid,nodev,noexec,relatime 0 0
    /srv/cache:
      kind: Directory
- task: 5
  after: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] rmdir -- /srv/cache'
  leaves:
    /srv/cache: null
