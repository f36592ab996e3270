#!jinja|json
{"data": {"file.managed": [{"name": "<OUT>/data"}, {"contents": "{{ 1 + 1 }}"}]}}
