files:
  /etc/hosts: "10.0.0.1 a.old\n10.0.0.2 b.old\n"
tasks:
  - replace: {path: /etc/hosts, regexp: '(\w)\.old$', replace: '\1.new'}
  - again
  - replace: {path: /etc, regexp: a}
