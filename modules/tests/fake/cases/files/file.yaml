files:
  /srv/old/inner/file: "old\n"
tasks:
  - file: {path: /srv/a/b, state: directory, owner: app, mode: "750"}
  - again
  - file: {path: /srv/old, state: directory, recurse: true, group: app, mode: "g+w,o="}
  - file: {path: /srv/link, src: old, state: link}
  - file: {path: /srv/twin, src: /srv/old/inner/file, state: hard}
  - file: {path: /srv/twin, state: touch}
  - file: {path: /srv/old, state: absent}
  - file: {path: /srv/old}
  - file: {path: /srv/twin, owner: missing}
