lab: {image: plain+acl+attr+bindfs+cron+e2fsprogs+locales+rsync}
tasks:
  - cron: {name: backup, job: /srv/backup, hour: "3", minute: "0"}
  - again
  - cron: {name: tidy, job: /srv/tidy, special_time: daily, cron_file: tidy, user: daemon}
  - cron: {name: broken, job: /srv/broken, hour: "25"}
  - cron: {name: backup, state: absent}
--- # Recorded from the lab host, and never edited.
files:
  /etc/cron.d:
    kind: Directory
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /usr/bin/crontab:
    mode: '2755'
    gid: 103
commands:
- task: 1
  command: '[C] crontab -l'
  probe: true
  status: 1
  stderr: |
    no crontab for root
- task: 1
  command: '[expected=$1 shift now=$("$@" -l </dev/null 2>/dev/…] e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 crontab'
  input: |
    #Ansible: backup
    0 3 * * * /srv/backup
- task: 2
  command: '[C] crontab -l'
  probe: true
  stdout: |
    #Ansible: backup
    0 3 * * * /srv/backup
- task: 4
  command: '[expected=$1 shift now=$("$@" -l </dev/null 2>/dev/…] ce4f527ddc6634e1776298eb504609bb78d83090639e544cea0ab9bf0c4a6e9b crontab'
  input: |
    #Ansible: backup
    0 3 * * * /srv/backup
    #Ansible: broken
    * 25 * * * /srv/broken
  status: 1
  stderr: |
    "-":3: bad hour
    errors in crontab file, can't install.
- task: 5
  command: '[expected=$1 shift now=$("$@" -l </dev/null 2>/dev/…] ce4f527ddc6634e1776298eb504609bb78d83090639e544cea0ab9bf0c4a6e9b crontab'
