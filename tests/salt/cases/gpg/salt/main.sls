<OUT>/secrets:
  file.managed: [source: salt://text, template: jinja]
