files:
  /etc/app.conf: "port=80\n"
tasks:
  - slurp: {src: /etc/app.conf}
  - slurp: {src: /etc/missing}
  - slurp: {src: /etc}
