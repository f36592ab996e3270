{% set sum = salt['cmd.shell']("cut -d' ' -f2 /etc/ssh/ssh_host_ed25519_key.pub | base64 -d | sha256sum | cut -c1-64 | sed 's/../&:/g; s/:$//'") %}
{% for name, more in {'any': '', 'right': 'fingerprint: "%s"' % sum, 'wrong': 'fingerprint: "aa:bb"'}.items() %}
{{ name }}: {ssh_known_hosts.present: [name: 127.0.0.1, config: /srv/{{ name }}, enc: ssh-ed25519, hash_known_hosts: false, {{ more }}]}
{% endfor %}
~/at-home: {file.managed: [contents: x]}
unknown-package: pkg.latest
