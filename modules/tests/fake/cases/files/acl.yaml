lab:
  image: plain+acl+attr+bindfs+cron+e2fsprogs+locales+rsync
  copy: [tests/modules/cases/files-acl/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - acl: {path: /srv/acl/new, state: present, etype: user, entity: lab-user, permissions: rw}
  - again
  - acl: {path: /srv/acl/shared, state: absent, entry: "default:group:lab-admin"}
  - acl: {path: /srv/acl/partly, state: present, entry: "user:lab-user:rw", recursive: true}
  - acl: {path: /srv/acl/new, state: present, etype: user, entity: lab-user, permissions: "r,o::rwx"}
  - acl: {path: /srv/acl/new, use_nfsv4_acls: true}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv/acl/new: ''
  /srv/acl/partly:
    kind: Directory
    mode: '775'
  /srv/acl/shared:
    kind: Directory
commands:
- task: 1
  command: '[C] getfacl --absolute-names --omit-header /srv/acl/new'
  probe: true
  stdout: |+
    user::rw-
    group::r--
    other::r--

- task: 1
  command: '[C] setfacl --test --modify user:lab-user:rw /srv/acl/new'
  probe: true
  stdout: |
    /srv/acl/new: u::rw-,u:lab-user:rw-,g::r--,m::rw-,o::r--,*
- task: 1
  command: setfacl --modify user:lab-user:rw /srv/acl/new
  leaves:
    /srv/acl/new:
      mode: '664'
- task: 1
  after: 1
  command: '[C] getfacl --absolute-names --omit-header /srv/acl/new'
  probe: true
  stdout: |+
    user::rw-
    user:lab-user:rw-
    group::r--
    mask::rw-
    other::r--

- task: 2
  command: '[C] setfacl --test --modify user:lab-user:rw /srv/acl/new'
  probe: true
  stdout: |
    /srv/acl/new: *,*
- task: 3
  command: '[C] getfacl --default --absolute-names --omit-header /srv/acl/shared'
  probe: true
  stdout: |+
    user::rwx
    group::r-x
    group:lab-admin:r-x
    mask::r-x
    other::r-x

- task: 3
  command: '[C] setfacl --default --test --remove group:lab-admin /srv/acl/shared'
  probe: true
  stdout: |
    /srv/acl/shared: *,d:u::rwx,d:g::r-x,d:m::r-x,d:o::r-x
- task: 3
  command: setfacl --default --remove group:lab-admin /srv/acl/shared
- task: 3
  after: 1
  command: '[C] getfacl --default --absolute-names --omit-header /srv/acl/shared'
  probe: true
  stdout: |+
    user::rwx
    group::r-x
    mask::r-x
    other::r-x

- task: 4
  command: '[C] getfacl --recursive --absolute-names --omit-header /srv/acl/partly'
  probe: true
  stdout: |+
    user::rwx
    user:lab-user:rw-
    group::r-x
    mask::rwx
    other::r-x

    user::rw-
    group::r--
    other::r--

- task: 4
  command: '[C] setfacl --recursive --test --modify user:lab-user:rw /srv/acl/partly'
  probe: true
  stdout: |
    /srv/acl/partly: *,*
    /srv/acl/partly/file: u::rw-,u:lab-user:rw-,g::r--,m::rw-,o::r--,*
- task: 4
  command: setfacl --recursive --modify user:lab-user:rw /srv/acl/partly
- task: 4
  after: 1
  command: '[C] getfacl --recursive --absolute-names --omit-header /srv/acl/partly'
  probe: true
  stdout: |+
    user::rwx
    user:lab-user:rw-
    group::r-x
    mask::rwx
    other::r-x

    user::rw-
    user:lab-user:rw-
    group::r--
    mask::rw-
    other::r--

