project:
  app.j2: "{% for port in ports %}\nlisten {{ port }}\n{% endfor %}\n"
  broken.j2: "{{ missing }}\n"
vars:
  ports: [80, 443]
tasks:
  - template: {src: app.j2, dest: /etc/app.conf, mode: "640", group: app}
  - again
  - template: {src: broken.j2, dest: /etc/app.conf}
