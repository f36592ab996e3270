{% for part in pillar.app.parts %}
{{ part }}:
  group.present: []
  user.present:
    - gid: {{ part }}
    - require:
      - group: {{ part }}
  file.directory:
    - name: /srv/app/{{ part }}
    - user: {{ part }}
    - mode: 750

{% for number in range(6) %}
/srv/app/{{ part }}/{{ number }}.conf:
  file.managed:
    - source: salt://app/part.conf.j2
    - template: jinja
    - context: {part: {{ part }}, number: {{ number }}}
    - user: {{ part }}
    - watch_in:
      - cmd: {{ part }}-reload

/srv/app/{{ part }}/{{ number }}.txt:
  file.managed:
    - contents: {{ part }} {{ number }}
    - mode: 640
{% endfor %}

{{ part }}-setting:
  file.replace:
    - name: /srv/settings
    - pattern: ^{{ part }}=.*
    - repl: {{ part }}=on
    - append_if_not_found: True

{{ part }}-ready:
  cmd.run:
    - name: touch /srv/app/{{ part }}/ready
    - unless: test -e /srv/app/{{ part }}/ready

{{ part }}-reload:
  cmd.wait:
    - name: 'true'
{% endfor %}
