out: {file.managed: [name: <OUT>/out, source: salt://t, template: jinja]}
