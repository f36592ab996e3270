{%- import_json './data.json' as data -%}
{% from '../map.jinja' import app as alone %}
{% import_yaml 'app/defaults.yaml' as defaults %}
{% import_text 'app/text' as text %}
{% from 'app/map.jinja' import app with context %}
{% load_yaml as loaded %}
key: [{{ 1 + 1 }}]
{% endload %}
deep:
  file.managed:
    - name: <OUT>/deep
    - contents: |
        {{ defaults }} {{ data }} {{ text | trim }} {{ loaded }}
        {{ app }} {{ alone.id }}
        {{ sls }} {{ slspath }} {{ tpldir }} {{ tplfile }}
