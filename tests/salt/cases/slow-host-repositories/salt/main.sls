{% set web = 'http://127.0.0.1:8000' %}
{% set lists = '/etc/apt/sources.list.d' %}
{% for name, key, form in [('armored', 'armored.gpg', 'asc'), ('binary', 'binary.gpg', 'gpg'), ('text', 'text.asc', 'asc'), ('moved', 'moved.gpg', 'asc')] %}
{{ name }}:
  pkgrepo.managed:
    - humanname: The {{ name }} one
    - name: deb [signed-by=/etc/apt/keyrings/{{ key }}] {{ web }}/{{ name }} stable main
    - aptkey: False
    - dist: stable
    - file: {{ lists }}/{{ name }}.list
    - key_url: {{ web }}/key.{{ form }}
{% endfor %}
parts:
  pkgrepo.managed:
    - name: deb [trusted=yes] {{ web }}/parts stable main
    - dist: stable
    - comps: main,extra
    - architectures: amd64,arm64
    - file: {{ lists }}/parts.list
widened: {pkgrepo.managed: [name: 'deb [trusted=yes] {{ web }}/widened stable main extra', file: {{ lists }}/widened.list]}
clean: {pkgrepo.managed: [name: 'deb [trusted=yes] {{ web }}/clean stable main', file: {{ lists }}/clean.list, clean_file: True]}
disabled: {pkgrepo.managed: [name: 'deb [trusted=yes] {{ web }}/off stable main', file: {{ lists }}/off.list, disabled: True]}
named: {pkgrepo.managed: [name: 'deb [trusted=yes] {{ web }}/named stable main', comments: '# Why', human_name: Named]}
enabled: {pkgrepo.managed: [name: 'deb [trusted=yes] {{ web }}/on stable main', refresh: False]}
narrowed: {pkgrepo.managed: [name: 'deb [arch=amd64] {{ web }}/narrowed stable main', file: {{ lists }}/narrowed.list]}
gone: {pkgrepo.absent: [name: 'deb {{ web }}/gone stable main extra']}
partly gone: {pkgrepo.absent: [name: 'deb {{ web }}/other stable extra']}
tiny: {pkg.installed: [hold: False, resolve_capabilities: False]}
held: {pkg.installed: [hold: True]}
debs: {pkg.installed: [sources: [single: '{{ web }}/repo/single.deb', local: /srv/www/repo/local.deb]]}
{% for time in ['first', 'again'] %}
unserved {{ time }}:
  pkgrepo.managed:
    - name: deb [signed-by=/etc/apt/keyrings/binary.gpg] {{ web }}/unserved stable main
    - aptkey: False
    - key_url: {{ web }}/key.gpg
    - file: {{ lists }}/unserved.list
{% endfor %}
# Only converge's dry run would see the list that the states above are to write.
{% if not opts['test'] %}
{{ lists }}/unserved.list: file.absent
{% endif %}
