lab: {image: plain+acl+attr+bindfs+cron+e2fsprogs+locales+rsync}
tasks:
  - openssh_keypair: {path: /srv/key, type: ed25519, comment: first}
  - again
  - openssh_keypair: {path: /srv/key, type: ed25519, comment: second}
  - openssh_keypair: {path: /srv/key, type: ecdsa, regenerate: fail}
  - openssh_keypair: {path: /srv/missing/key}
  - openssh_keypair: {path: /srv/key, state: absent}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv:
    kind: Directory
  /tmp:
    kind: Directory
    mode: '1777'
commands:
- task: 1
  command: '[C] [unset DISPLAY WAYLAND_DISPLAY keygen() { SSH_ASKPA…] /srv/key'
  input: |2+


  probe: true
- task: 1
  command: '[unset DISPLAY WAYLAND_DISPLAY keygen() { SSH_ASKPA…] '''' -t ed25519 -C first -N '''''
  stdout: /tmp/converge-xkzMYjEy
  leaves:
    /tmp/converge-xkzMYjEy:
      kind: Directory
      mode: '700'
    /tmp/converge-xkzMYjEy/key:
      mode: '600'
      content: |
        -----BEGIN OPENSSH PRIVATE KEY-----
    /tmp/converge-xkzMYjEy/key.pub: |
      ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHVld/2RPLGDF9KWMogzdGGsX2Ofhi7mBImfRhtnixx4 first
- task: 1
  after: 3
  command: rm -rf -- /tmp/converge-xkzMYjEy
  leaves:
    /tmp/converge-xkzMYjEy: null
    /tmp/converge-xkzMYjEy/key: null
    /tmp/converge-xkzMYjEy/key.pub: null
- task: 1
  after: 4
  command: '[C] [unset DISPLAY WAYLAND_DISPLAY keygen() { SSH_ASKPA…] /srv/key'
  input: |2+


  probe: true
  stdout: "-----BEGIN OPENSSH PRIVATE KEY-----\0\0ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHVld/2RPLGDF9KWMogzdGGsX2Ofhi7mBImfRhtnixx4 first\0256 SHA256:/AYcZdXQPTYYivEJjrKI+GbgCGYm6eS1HM9wgWiODoU first (ED25519)\n"
- task: 3
  after: 1
  command: '[unset DISPLAY WAYLAND_DISPLAY keygen() { SSH_ASKPA…] /srv/key -c -C second'
  input: |2+


  stdout: /tmp/converge-tK1O3XPF
  leaves:
    /tmp/converge-tK1O3XPF:
      kind: Directory
      mode: '700'
    /tmp/converge-tK1O3XPF/key:
      mode: '600'
      content: |
        -----BEGIN OPENSSH PRIVATE KEY-----
    /tmp/converge-tK1O3XPF/key.pub: |
      ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHVld/2RPLGDF9KWMogzdGGsX2Ofhi7mBImfRhtnixx4 second
- task: 3
  after: 4
  command: rm -rf -- /tmp/converge-tK1O3XPF
  leaves:
    /tmp/converge-tK1O3XPF: null
    /tmp/converge-tK1O3XPF/key: null
    /tmp/converge-tK1O3XPF/key.pub: null
- task: 3
  after: 5
  command: '[C] [unset DISPLAY WAYLAND_DISPLAY keygen() { SSH_ASKPA…] /srv/key'
  input: |2+


  probe: true
  stdout: "-----BEGIN OPENSSH PRIVATE KEY-----\0\0ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHVld/2RPLGDF9KWMogzdGGsX2Ofhi7mBImfRhtnixx4 second\0256 SHA256:/AYcZdXQPTYYivEJjrKI+GbgCGYm6eS1HM9wgWiODoU second (ED25519)\n"
- task: 5
  command: '[C] [unset DISPLAY WAYLAND_DISPLAY keygen() { SSH_ASKPA…] /srv/missing/key'
  input: |2+


  probe: true
