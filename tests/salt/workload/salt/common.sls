{% for package in ['curl', 'sudo', 'tzdata', 'openssh-server', 'dbus'] %}
{{ package }}: pkg.installed
{% endfor %}

{% for service in ['ssh', 'dbus', 'systemd-journald'] %}
{{ service }}-runs:
  service.running:
    - name: {{ service }}
{% endfor %}

/srv/app: file.directory

/srv/settings:
  file.managed:
    - contents: '# Settings'
    - replace: False
