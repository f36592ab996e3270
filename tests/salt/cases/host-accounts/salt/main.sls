staffers: {group.present: [gid: 2500, addusers: [lab-user]]}
ops: {group.present: [system: true, members: [root]]}
old: group.absent
ann:
  user.present:
    - uid: 2501
    - fullname: Ann A
    - roomnumber: 7
    - shell: /bin/bash
    - groups: [staffers]
    - optional_groups: [users, none]
    - password: '$6$salt$hash'
    - maxdays: 90
    - expire: 30000
    - require: [group: staffers]
bob: {user.present: [gid: staffers, createhome: false, home: /srv/bob]}
carl: {user.present: [groups: [none]]}
dora: {user.present: [shell: /bin/sh, groups: [users]]}
lab-admin: {user.present: [uid: 2600]}
eve: {user.absent: [purge: true]}
key:
  ssh_auth.present:
    - name: AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    - user: ann
    - enc: ssh-ed25519
    - comment: ann@desk.example
    - options: [no-pty]
whole: {ssh_auth.present: [user: dora, source: salt://key.pub]}
stale: {ssh_auth.absent: [user: dora, name: ssh-rsa AAAAB3NzaC1yc2E= old]}
as-ann: {cmd.run: [name: id -un > who; pwd >> who, runas: ann, creates: /home/ann/who]}
owned: {file.directory: [name: /srv/a/b, user: ann, group: staffers, makedirs: true]}
nobody: {file.managed: [name: /srv/nobody, user: none]}
{% for name, gid, groups in [('fay', 'fay', '[fay]'), ('gus', 'gus', '[gus, users]'), ('hal', 'team', '[team]'), ('ida', 'crew', '[crew, users]')] %}
{{ name }}:
  group.present: [name: {{ gid }}]
  user.present: [gid: {{ gid }}, groups: {{ groups }}, createhome: false]
{% endfor %}
