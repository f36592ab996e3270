backup: {cron.present: [name: /bin/backup --all, minute: 5, hour: '*/2', comment: nightly]}
boot: {cron.present: [name: /bin/boot, user: lab-user, special: '@reboot', identifier: boot]}
moved: {cron.present: [name: /bin/new, identifier: job, hour: 3]}
/bin/gone: cron.absent
MAILTO: {cron.env_present: [value: ops@a.example]}
net.ipv4.ip_default_ttl: {sysctl.present: [value: 99]}
/mnt/scratch: {mount.mounted: [device: tmpfs, fstype: tmpfs, opts: [size=1024k], mkmnt: true]}
/mnt/old: {mount.unmounted: []}
repo: {pkgrepo.managed: [name: 'deb [trusted=yes] file:/srv/repo ./', file: /etc/apt/sources.list.d/own.list, refresh: false]}
