# Salt's dry run is wrong about the states that only a real run has here.
Europe/Paris: timezone.system
de_DE.UTF-8: locale.present
with-charset: {locale.present: [name: fr_FR.UTF-8 UTF-8]}
xx_XX.UTF-8: locale.present
system-locale: {locale.system: [name: de_DE.UTF-8]}
answers:
  debconf.set:
    - name: lab
    - data:
        lab/flag: {type: boolean, value: true}
        lab/text: {type: string, value: two words}
answers-file: {debconf.set_file: [source: salt://answers, template: jinja, context: {word: given}, unless: debconf-show lab | grep given]}
hidden: service.masked
shown: service.unmasked
fleeting: {service.masked: [runtime: true]}
/dev/new: {mount.fstab_present: [fs_file: /mnt/new, fs_vfstype: ext4, fs_mntops: [noatime, noauto], fs_passno: 2, mount: false]}
/dev/moved: {mount.fstab_present: [fs_file: /mnt/moved, fs_vfstype: xfs, mount: false]}
scratch: {mount.fstab_present: [fs_file: /mnt/scratch, fs_vfstype: tmpfs]}
/dev/old: {mount.fstab_absent: [fs_file: /mnt/old]}
{% if not opts.test %}
sed: pkg.held
{% endif %}
{% if not opts.test %}
grep: pkg.unheld
{% endif %}
newer: {pkg.installed: [name: sed, version: '1.0', allow_updates: true]}
at-least: {pkg.installed: [pkgs: [sed: '>=1.0']]}
other-version: {pkg.removed: [name: sed, version: '1.0']}
MAILTO: {cron.env_present: [value: '', unless: crontab -l | grep -q MAILTO]}
SPACED: {cron.env_present: [value: a b]}
/bin/true nightly: {cron.present: [minute: random, hour: 3, commented: true]}
crew: group.present
deployer: {user.present: [shell: /bin/bash, groups: [crew], password_lock: true]}
/home/deployer/.profile: {file.append: [text: export APP_ENV=production]}
/srv/app: {file.directory: [user: deployer, group: crew]}
/srv/app/conf: {file.managed: [user: deployer, group: crew, contents: a]}
{% if not opts.test %}
/srv/app/link: {file.symlink: [user: deployer, group: crew, target: conf]}
{% endif %}
{% if not opts.test %}
/srv/app/copy: {file.copy: [user: deployer, source: /srv/app/conf]}
{% endif %}
/etc/issue.net: {file.managed: [user: deployer, replace: false]}
/var/local: {file.directory: [user: deployer, recurse: [user]]}
login:
  cmd.run:
    - name: echo "$APP_ENV $PATH $HOME $USER $LOGNAME $PWD $LC_TIME $OWN $(umask) $(id -Gn)" >/tmp/login
    - runas: deployer
    - env: [OWN: own]
    - onlyif: echo "$APP_ENV $(id -un) $PWD" >/tmp/guard
in-folder: {cmd.run: [name: 'true', cwd: /srv/app, unless: 'true']}
