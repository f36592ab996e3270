files:
  /srv/a.log: "error\n"
  /srv/.hidden.log: ""
  /srv/b.txt: "error\n"
  /srv/inner/c.log: "fine\n"
tasks:
  - find: {paths: /srv, patterns: "*.log", recurse: true, contains: fine}
  - find: {paths: /srv, patterns: "*.log"}
  - find: {paths: /missing}
  - find: {paths: /srv, size: nonsense}
