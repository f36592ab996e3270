#!jinja|yaml
#jinja2: {"variable_start_string": "<<", "variable_end_string": ">>"}
{% for name in ['mark', 'included-mark', 'line-ends', 'header', 'delimiters', 'no-json'] %}
<OUT>/<< name >>: {file.managed: [source: salt://<< name >>, template: jinja]}
{% endfor %}
