{% for folder in ['d', 'r'] %}
{{ folder }}-required: {file.managed: [name: <OUT>/{{ folder }}/required, contents: a]}
{{ folder }}-watched: {file.managed: [name: <OUT>/{{ folder }}/watched, contents: b]}
{{ folder }}-watch-in: {file.managed: [name: <OUT>/{{ folder }}/watch_in, contents: c, watch_in: [file: {{ folder }}]]}
{{ folder }}-require-in: {file.managed: [name: <OUT>/{{ folder }}/require_in, contents: d, require_in: [file: {{ folder }}]]}
{{ folder }}-link: {file.symlink: [name: <OUT>/{{ folder }}/link, target: required]}
{% endfor %}
inner: {file.recurse: [name: <OUT>/d/inner, source: salt://tree]}
d:
  file.directory:
    - name: <OUT>/d
    - clean: true
    - require: [file: d-required, file: d-link, file: inner]
    - watch: [file: d-watched]
r:
  file.recurse:
    - name: <OUT>/r
    - source: salt://tree
    - clean: true
    - require: [file: r-required, file: r-link]
    - watch: [file: r-watched]
fill: {file.recurse: [name: <OUT>/same, source: salt://more]}
same: {file.directory: [name: <OUT>/same, clean: true, require: [file: fill]]}
