{% set seconds = salt['pillar.get']('seconds', 1000) %}
{% for name, requisite in [('watching', 'watch'), ('listening', 'listen')] %}
/etc/systemd/system/{{ name }}.service:
  file.managed:
    - contents: |
        [Service]
        ExecStart=/bin/sleep {{ seconds }}
/etc/systemd/system/{{ name }}.service.d/more.conf:
  file.managed:
    - makedirs: true
    - contents: |
        [Service]
        Environment=MORE={{ salt['pillar.get']('more', 'first') }}
{{ name }}:
  service.running:
    - {{ requisite }}:
      - file: /etc/systemd/system/{{ name }}.service
      - file: /etc/systemd/system/{{ name }}.service.d/more.conf
{% endfor %}
