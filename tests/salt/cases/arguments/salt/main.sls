swallowed: {file.exists: [name: <OUT>, colour: red]}
windows: {file.managed: [name: <OUT>/windows, contents: a, win_owner: Administrator]}
managed:
  file.managed:
    - name: <OUT>/managed
    - source: salt://conf.j2
    - template: jinja
    - context:
      port: 80
over-context:
  file.managed: [name: <OUT>/over, source: salt://conf.j2, template: jinja, port: 1, context: {port: 2}]
over-defaults:
  file.managed: [name: <OUT>/defaults, source: salt://conf.j2, template: jinja, port: 1, defaults: {port: 2}]
inline:
  file.managed: [name: <OUT>/inline, contents: "{% raw %}{{ port | default('none') }}{% endraw %}", template: jinja, port: 1]
recurse:
  file.recurse: [name: <OUT>/tree, source: salt://tree, template: jinja, port: 3]
appended:
  file.append: [name: <OUT>/managed2, source: salt://conf.j2, context: {port: 4}]
appended-text:
  file.append: [name: <OUT>/appended, text: "{% raw %}{{ 1 + 1 }}{% endraw %}"]
script:
  cmd.script: [source: salt://script.j2, template: jinja, port: 5, creates: <OUT>/script]
command: {cmd.run: [name: 'true', colour: red, user: root]}
umask: {file.managed: [name: <OUT>/umask, contents: a, umask: '027']}
