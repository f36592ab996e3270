conf:
  file.managed:
    - name: <OUT>/conf
    - source: salt://app/conf.j2
    - template: jinja
    - mode: 640
    - defaults: {port: 80, host: localhost}
    - context: {port: 8080}
inline: {file.managed: [name: <OUT>/inline, template: jinja, contents: {% raw %}'{{ 1 + 1 }}'{% endraw %}]}
broken: {file.managed: [name: <OUT>/broken, template: jinja, source: salt://app/broken.j2]}
