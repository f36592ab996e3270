# The lab host plays the controller too.
lab:
  image: plain+acl+attr+bindfs+cron+e2fsprogs+locales+rsync
  setup: |
    mkdir /srv/site
    echo one >/srv/site/one
    ssh-keygen -q -t ed25519 -N '' -f /root/.ssh/id_ed25519
    cat /root/.ssh/id_ed25519.pub >>/root/.ssh/authorized_keys
tasks:
  - synchronize: {src: /srv/site/, dest: /srv/www, delete: true}
  - again
  - synchronize: {src: /srv/missing/, dest: /srv/www}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] rsync --delay-updates -F --compress --delete-after --archive ''--rsh=ssh -S none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null'' ''--out-format=<<CHANGED>>%i %n%L'' --dry-run -- /srv/site/ root@target:/srv/www'
  probe: true
  stdout: |
    created directory /srv/www
    <<CHANGED>>cd+++++++++ ./
    <<CHANGED>><f+++++++++ one
  stderr: "Warning: Permanently added 'target' (ED25519) to the list of known hosts.\r\n"
- task: 1
  command: rsync --delay-updates -F --compress --delete-after --archive '--rsh=ssh -S none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null' '--out-format=<<CHANGED>>%i %n%L' -- /srv/site/ root@target:/srv/www
  stdout: |
    created directory /srv/www
    <<CHANGED>>cd+++++++++ ./
    <<CHANGED>><f+++++++++ one
  stderr: "Warning: Permanently added 'target' (ED25519) to the list of known hosts.\r\n"
- task: 2
  command: '[C] rsync --delay-updates -F --compress --delete-after --archive ''--rsh=ssh -S none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null'' ''--out-format=<<CHANGED>>%i %n%L'' --dry-run -- /srv/site/ root@target:/srv/www'
  probe: true
  stderr: "Warning: Permanently added 'target' (ED25519) to the list of known hosts.\r\n"
- task: 3
  command: '[C] rsync --delay-updates -F --compress --archive ''--rsh=ssh -S none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null'' ''--out-format=<<CHANGED>>%i %n%L'' --dry-run -- /srv/missing/ root@target:/srv/www'
  probe: true
  status: 23
  stderr: "Warning: Permanently added 'target' (ED25519) to the list of known hosts.\r\nrsync: [sender] change_dir \"/srv/missing\" failed: No such file or directory (2)\nrsync error: some files/attrs were not transferred (see previous errors) (code 23) at main.c(1347) [sender=3.2.7]\n"
