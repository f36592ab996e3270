base:
  '*': [common]
  'role:web':
    - match: grain
    - web
{% if grains.id == 'web1' %}
  web1: [own]
{% endif %}
