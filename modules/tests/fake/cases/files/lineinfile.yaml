files:
  /etc/app.conf: {content: "port=80\n# end\n", mode: "640", gid: 1000}
tasks:
  - lineinfile: {path: /etc/app.conf, regexp: ^port=, line: port=8080}
  - again
  - lineinfile: {path: /etc/app.conf, line: host=a, insertbefore: "^# end", backup: true}
  - lineinfile: {path: /etc/app.conf, regexp: ^port=, state: absent}
  - lineinfile: {path: /etc/new/file, line: a, create: true}
  - lineinfile: {path: /etc/missing, line: a}
