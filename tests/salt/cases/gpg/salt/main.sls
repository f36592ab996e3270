<OUT>/secrets:
  file.managed: [source: salt://text, template: jinja]
<OUT>/raw:
  file.managed: [contents_pillar: raw]
