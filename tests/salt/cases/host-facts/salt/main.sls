out: {file.managed: [name: /srv/facts, source: salt://t, template: jinja]}
