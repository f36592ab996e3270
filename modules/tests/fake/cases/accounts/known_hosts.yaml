vars:
  one: db ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFfi4rPRHyXqt/lyvBfNc1ZYHpEbOQr7keVyVXzzgXL9
  two: db ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDlG1vQbQjTllVKgMtL5hC8cFfEAFe6jlT3o9nH6bxyz
tasks:
  - known_hosts: {name: db, key: "{{ one }}", path: /srv/known}
  - again
  - known_hosts: {name: db, key: "{{ two }}", path: /srv/known}
  - known_hosts: {name: other, key: "{{ one }}", path: /srv/known}
  - known_hosts: {name: db, state: absent, path: /srv/known}
