files:
  /etc/app.conf: "first\nlast\n"
tasks:
  - blockinfile: {path: /etc/app.conf, block: "a\nb", insertafter: ^first}
  - again
  - blockinfile: {path: /etc/app.conf, block: c}
  - blockinfile: {path: /etc/app.conf, state: absent}
  - blockinfile: {path: /etc/missing, block: c}
