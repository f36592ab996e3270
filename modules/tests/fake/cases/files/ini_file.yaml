files:
  /etc/app.ini: "[web]\n;port = 80\nhost = a\n"
tasks:
  - ini_file: {path: /etc/app.ini, section: web, option: port, value: "8080"}
  - again
  - ini_file: {path: /etc/app.ini, section: db, option: host, values: [b, c]}
  - ini_file: {path: /etc/app.ini, section: web, state: absent}
  - ini_file: {path: /etc/missing, section: web, option: a, value: b, create: false}
