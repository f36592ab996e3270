lab: {}
tasks:
  - service_facts: {}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] [PATH=$PATH:/sbin:/usr/sbin command -v chkconfig >/…]'
  probe: true
  stdout: |2
     [ + ]  dbus
     [ - ]  hwclock.sh
     [ - ]  procps
     [ + ]  ssh
     [ - ]  sudo
- task: 1
  command: '[C] systemctl list-units --type=service --all --plain --no-legend --full'
  probe: true
  stdout: |
    auditd.service                       not-found inactive dead    auditd.service
    console-getty.service                masked    inactive dead    console-getty.service
    dbus.service                         loaded    active   running D-Bus System Message Bus
    display-manager.service              not-found inactive dead    display-manager.service
    e2scrub_reap.service                 masked    inactive dead    e2scrub_reap.service
    emergency.service                    loaded    inactive dead    Emergency Shell
    getty-static.service                 loaded    inactive dead    getty on tty2-tty6 if dbus and logind are not available
    getty@tty1.service                   loaded    inactive dead    Getty on tty1
    initrd-cleanup.service               loaded    inactive dead    Cleaning Up and Shutting Down Daemons
    initrd-parse-etc.service             loaded    inactive dead    Mountpoints Configured in the Real Root
    initrd-switch-root.service           loaded    inactive dead    Switch Root
    initrd-udevadm-cleanup-db.service    loaded    inactive dead    Cleanup udev Database
    kmod-static-nodes.service            loaded    inactive dead    Create List of Static Device Nodes
    modprobe@dm_mod.service              loaded    inactive dead    Load Kernel Module dm_mod
    modprobe@drm.service                 loaded    inactive dead    Load Kernel Module drm
    modprobe@loop.service                loaded    inactive dead    Load Kernel Module loop
    plymouth-quit-wait.service           not-found inactive dead    plymouth-quit-wait.service
    plymouth-start.service               not-found inactive dead    plymouth-start.service
    rc-local.service                     loaded    inactive dead    /etc/rc.local Compatibility
    rescue.service                       loaded    inactive dead    Rescue Shell
    ssh.service                          loaded    active   running OpenBSD Secure Shell server
    syslog.service                       not-found inactive dead    syslog.service
    systemd-ask-password-console.service loaded    inactive dead    Dispatch Password Requests to Console
    systemd-ask-password-wall.service    loaded    inactive dead    Forward Password Requests to Wall
    systemd-binfmt.service               masked    inactive dead    systemd-binfmt.service
    systemd-firstboot.service            loaded    inactive dead    First Boot Wizard
    systemd-initctl.service              loaded    inactive dead    initctl Compatibility Daemon
    systemd-journal-flush.service        loaded    active   exited  Flush Journal to Persistent Storage
    systemd-journald.service             loaded    active   running Journal Service
    systemd-logind.service               loaded    active   running User Login Management
    systemd-machine-id-commit.service    loaded    inactive dead    Commit a transient machine-id on disk
    systemd-modules-load.service         masked    inactive dead    systemd-modules-load.service
    systemd-pcrphase-initrd.service      loaded    inactive dead    TPM2 PCR Barrier (initrd)
    systemd-pcrphase-sysinit.service     loaded    inactive dead    TPM2 PCR Barrier (Initialization)
    systemd-pcrphase.service             loaded    inactive dead    TPM2 PCR Barrier (User)
    systemd-pstore.service               masked    inactive dead    systemd-pstore.service
    systemd-random-seed.service          masked    inactive dead    systemd-random-seed.service
    systemd-remount-fs.service           masked    inactive dead    systemd-remount-fs.service
    systemd-repart.service               loaded    inactive dead    Repartition Root Disk
    systemd-sysctl.service               masked    inactive dead    systemd-sysctl.service
    systemd-sysext.service               loaded    inactive dead    Merge System Extension Images into /usr/ and /opt/
    systemd-sysusers.service             loaded    active   exited  Create System Users
    systemd-tmpfiles-setup-dev.service   loaded    active   exited  Create Static Device Nodes in /dev
    systemd-tmpfiles-setup.service       loaded    active   exited  Create System Files and Directories
    systemd-udev-settle.service          not-found inactive dead    systemd-udev-settle.service
    systemd-udev-trigger.service         not-found inactive dead    systemd-udev-trigger.service
    systemd-udevd.service                not-found inactive dead    systemd-udevd.service
    systemd-update-done.service          not-found inactive dead    systemd-update-done.service
    systemd-update-utmp-runlevel.service loaded    inactive dead    Record Runlevel Change in UTMP
    systemd-update-utmp.service          loaded    active   exited  Record System Boot/Shutdown in UTMP
    systemd-user-sessions.service        loaded    active   exited  Permit User Sessions
    systemd-vconsole-setup.service       not-found inactive dead    systemd-vconsole-setup.service
- task: 1
  command: '[C] systemctl list-unit-files --type=service --all --plain --no-legend --full'
  probe: true
  stdout: |
    apt-daily-upgrade.service              static   -
    apt-daily.service                      static   -
    autovt@.service                        alias    -
    console-getty.service                  masked   disabled
    container-getty@.service               static   -
    cryptdisks-early.service               masked   enabled
    cryptdisks.service                     masked   enabled
    dbus-org.freedesktop.hostname1.service alias    -
    dbus-org.freedesktop.locale1.service   alias    -
    dbus-org.freedesktop.login1.service    alias    -
    dbus-org.freedesktop.timedate1.service alias    -
    dbus.service                           static   -
    debug-shell.service                    disabled disabled
    dpkg-db-backup.service                 static   -
    e2scrub@.service                       static   -
    e2scrub_all.service                    static   -
    e2scrub_fail@.service                  static   -
    e2scrub_reap.service                   masked   enabled
    emergency.service                      static   -
    fstrim.service                         static   -
    getty-static.service                   static   -
    getty@.service                         enabled  enabled
    hwclock.service                        masked   enabled
    initrd-cleanup.service                 static   -
    initrd-parse-etc.service               static   -
    initrd-switch-root.service             static   -
    initrd-udevadm-cleanup-db.service      static   -
    kmod-static-nodes.service              static   -
    kmod.service                           masked   enabled
    modprobe@.service                      static   -
    pam_namespace.service                  static   -
    procps.service                         masked   enabled
    quotaon.service                        static   -
    rc-local.service                       static   -
    rc.service                             masked   enabled
    rcS.service                            masked   enabled
    rescue.service                         static   -
    serial-getty@.service                  disabled enabled
    ssh.service                            enabled  enabled
    sshd.service                           alias    -
    sudo.service                           masked   enabled
    system-update-cleanup.service          static   -
    systemd-ask-password-console.service   static   -
    systemd-ask-password-wall.service      static   -
    systemd-backlight@.service             static   -
    systemd-binfmt.service                 masked   enabled
    systemd-boot-check-no-failures.service disabled disabled
    systemd-exit.service                   static   -
    systemd-firstboot.service              static   -
    systemd-fsck-root.service              static   -
    systemd-fsck@.service                  static   -
    systemd-fsckd.service                  static   -
    systemd-halt.service                   static   -
    systemd-hibernate-resume@.service      static   -
    systemd-hibernate.service              static   -
    systemd-hostnamed.service              static   -
    systemd-hybrid-sleep.service           static   -
    systemd-initctl.service                static   -
    systemd-journal-flush.service          static   -
    systemd-journald.service               static   -
    systemd-journald@.service              static   -
    systemd-kexec.service                  static   -
    systemd-localed.service                static   -
    systemd-logind.service                 static   -
    systemd-machine-id-commit.service      static   -
    systemd-modules-load.service           masked   enabled
    systemd-network-generator.service      disabled enabled
    systemd-networkd-wait-online.service   disabled disabled
    systemd-networkd-wait-online@.service  disabled enabled
    systemd-networkd.service               disabled enabled
    systemd-pcrphase-initrd.service        static   -
    systemd-pcrphase-sysinit.service       static   -
    systemd-pcrphase.service               static   -
    systemd-poweroff.service               static   -
    systemd-pstore.service                 masked   enabled
    systemd-quotacheck.service             static   -
    systemd-random-seed.service            masked   enabled
    systemd-reboot.service                 static   -
    systemd-remount-fs.service             masked   enabled
    systemd-repart.service                 static   -
    systemd-rfkill.service                 static   -
    systemd-suspend-then-hibernate.service static   -
    systemd-suspend.service                static   -
    systemd-sysctl.service                 masked   enabled
    systemd-sysext.service                 disabled enabled
    systemd-sysusers.service               static   -
    systemd-time-wait-sync.service         disabled disabled
    systemd-timedated.service              static   -
    systemd-tmpfiles-clean.service         static   -
    systemd-tmpfiles-setup-dev.service     static   -
    systemd-tmpfiles-setup.service         static   -
    systemd-update-utmp-runlevel.service   static   -
    systemd-update-utmp.service            static   -
    systemd-user-sessions.service          static   -
    systemd-volatile-root.service          static   -
    user-runtime-dir@.service              static   -
    user@.service                          static   -
    x11-common.service                     masked   enabled
- task: 1
  command: '[C] systemctl show --property=ActiveState -- apt-daily-upgrade.service apt-daily.service cryptdisks-early.service cryptdisks.service dbus-org.freedesktop.hostname1.service dbus-org.freedesktop.locale1.service dbus-org.freedesktop.login1.service dbus-org.freedesktop.timedate1.service debug-shell.service dpkg-db-backup.service e2scrub_all.service fstrim.service hwclock.service kmod.service pam_namespace.service procps.service quotaon.service rc.service rcS.service sshd.service sudo.service system-update-cleanup.service systemd-boot-check-no-failures.service systemd-exit.service systemd-fsck-root.service systemd-fsckd.service systemd-halt.service systemd-hibernate.service systemd-hostnamed.service systemd-hybrid-sleep.service systemd-kexec.service systemd-localed.service systemd-network-generator.service systemd-networkd-wait-online.service systemd-networkd.service systemd-poweroff.service systemd-quotacheck.service systemd-reboot.service systemd-rfkill.service systemd-suspend-then-hibernate.service systemd-suspend.service systemd-time-wait-sync.service systemd-timedated.service systemd-tmpfiles-clean.service systemd-volatile-root.service x11-common.service'
  probe: true
  stdout: |
    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=active

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=active

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive

    ActiveState=inactive
