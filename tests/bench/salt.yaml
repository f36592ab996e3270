image: reference+cron+git
setup: |
  for number in $(seq 0 49); do
    printf '[Service]\nExecStart=/bin/sleep infinity\n[Install]\nWantedBy=multi-user.target\n' >/etc/systemd/system/bench$number.service
  done
  systemctl daemon-reload
  git init -q -b main /srv/origin
  git -C /srv/origin -c user.name=lab -c user.email=lab@example.org commit -q --allow-empty -m first
cases:
  file-managed:
    size: 10
    reset: &empty rm -rf /srv/work; mkdir /srv/work
    prepare: mkdir salt; echo 'port={{ port }}' >salt/site.j2
    states: |
      {% for n in range(size) %}
      /srv/work/{{ n }}:
        file.directory: [{mode: "0750"}, {user: daemon}]
      /srv/work/{{ n }}/site:
        file.managed: [{source: "salt://site.j2"}, {template: jinja}, {context: {port: {{ n }} }}]
      /srv/work/{{ n }}/link:
        file.symlink: [{target: site}]
      /srv/work/{{ n }}/data.json:
        file.serialize: [{dataset: {port: {{ n }} }}, {serializer: json}]
      /srv/work/{{ n }}/old:
        file.absent: []
      {% endfor %}

  file-recurse:
    size: 20
    reset: *empty
    prepare: for number in $(seq $SIZE); do mkdir -p salt/tree/$((number % 7)); seq $number >salt/tree/$((number % 7))/$number; done
    states: |
      /srv/work:
        file.recurse: [{source: "salt://tree"}, {user: daemon}, {clean: true}]

  file-directory-recurse:
    size: 500
    reset: rm -rf /srv/work; mkdir /srv/work; cd /srv/work; seq $SIZE | xargs touch
    states: |
      /srv/work:
        file.directory: [{user: daemon}, {dir_mode: "0750"}, {file_mode: "0640"}, {recurse: [user, mode]}]

  file-edits:
    size: 5
    reset: for word in old on '#off'; do seq -f "$word%g;" 0 $SIZE; done >/srv/lines
    states: |
      {% for n in range(size) %}
      replace{{ n }}: {file.replace: [{name: /srv/lines}, {pattern: "^old{{ n }};"}, {repl: "new{{ n }};"}, {backup: false}]}
      append{{ n }}: {file.append: [{name: /srv/lines}, {text: "last{{ n }};"}]}
      prepend{{ n }}: {file.prepend: [{name: /srv/lines}, {text: "first{{ n }};"}]}
      block{{ n }}: {file.blockreplace: [{name: /srv/lines}, {marker_start: "#<{{ n }};"}, {marker_end: "#>{{ n }};"}, {content: text}, {append_if_not_found: true}]}
      line{{ n }}: {file.line: [{name: /srv/lines}, {content: "after{{ n }};"}, {mode: ensure}, {after: "^new{{ n }};"}]}
      key{{ n }}: {file.keyvalue: [{name: /srv/lines}, {key: "key{{ n }}"}, {value: "1"}, {append_if_not_found: true}]}
      comment{{ n }}: {file.comment: [{name: /srv/lines}, {regex: "^on{{ n }};"}]}
      uncomment{{ n }}: {file.uncomment: [{name: /srv/lines}, {regex: "^off{{ n }};"}]}
      {% endfor %}

  file-others:
    size: 5
    reset: rm -rf /srv/work; mkdir /srv/work; cd /srv/work; seq -f old%g 0 $SIZE | xargs touch
    states: |
      {% for n in range(size) %}
      /srv/work/copy{{ n }}: {file.copy: [{source: /etc/passwd}]}
      /srv/work/new{{ n }}: {file.rename: [{source: /srv/work/old{{ n }} }]}
      there{{ n }}: {file.exists: [{name: /srv/work/new{{ n }} }]}
      gone{{ n }}: {file.missing: [{name: /srv/work/old{{ n }} }]}
      test{{ n }}: {test.succeed_without_changes: []}
      {% endfor %}

  cmd:
    size: 5
    reset: *empty
    prepare: mkdir salt; printf '#!/bin/sh\ntouch "$1"\n' >salt/touch.sh
    states: |
      {% for n in range(size) %}
      run{{ n }}: {cmd.run: [{name: touch /srv/work/a{{ n }} }, {creates: /srv/work/a{{ n }} }]}
      guarded{{ n }}: {cmd.run: [{name: touch /srv/work/b{{ n }} }, {unless: test -e /srv/work/b{{ n }} }]}
      script{{ n }}: {cmd.script: [{source: "salt://touch.sh"}, {args: /srv/work/c{{ n }} }, {creates: /srv/work/c{{ n }} }]}
      waiting{{ n }}: {cmd.wait: [{name: "true"}, {watch: [run{{ n }}]}]}
      {% endfor %}

  pkg:
    size: 5
    states: |
      {% for n in range(size) %}
      there{{ n }}: {pkg.installed: [{name: {{ ['curl', 'git', 'cron', 'sudo'][n % 4] }} }]}
      gone{{ n }}: {pkg.removed: [{name: bench{{ n }} }]}
      {% endfor %}

  service:
    size: 5
    reset: systemctl stop 'bench*'; rm -f /etc/systemd/system/*.wants/bench*; systemctl daemon-reload
    states: |
      {% for n in range(size) %}
      bench{{ n }}: {service.running: [{enable: true}]}
      {% endfor %}
    programs:
      - for number in $(seq 0 $((SIZE - 1))); do systemctl -q enable bench$number; systemctl start bench$number; done
      - "true"

  accounts:
    size: 3
    reset: sed -i '/^bench/d' /etc/passwd /etc/shadow /etc/group /etc/gshadow; rm -rf /home/bench*
    states: |
      {% for n in range(size) %}
      group{{ n }}: {group.present: [{name: bench{{ n }} }, {gid: {{ 3000 + n }} }]}
      user{{ n }}: {user.present: [{name: bench{{ n }} }, {gid: {{ 3000 + n }} }, {shell: /bin/bash}]}
      key{{ n }}:
        ssh_auth.present:
          - name: AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
          - enc: ssh-ed25519
          - user: bench{{ n }}
      {% endfor %}
    programs: ['for number in $(seq $SIZE); do groupadd bench$number; useradd -m -g bench$number bench$number; done', "true"]

  cron:
    size: 5
    reset: crontab -r || true
    states: |
      {% for n in range(size) %}
      job{{ n }}: {cron.present: [{name: echo {{ n }} }, {minute: {{ n }} }]}
      VARIABLE{{ n }}: {cron.env_present: [{value: "on"}]}
      {% endfor %}

  git:
    size: 2
    reset: *empty
    states: |
      {% for n in range(size) %}
      checkout{{ n }}: {git.latest: [{name: /srv/origin}, {target: /srv/work/{{ n }} }, {rev: main}, {branch: main}]}
      setting{{ n }}: {git.config_set: [{name: core.abbrev}, {value: "9"}, {repo: /srv/work/{{ n }} }]}
      {% endfor %}

  archive:
    size: 300
    reset: rm -rf /srv/work /srv/source; mkdir /srv/source; cd /srv/source; seq $SIZE | xargs touch; tar -czf /srv/source.tar.gz -C /srv source
    states: |
      /srv/work: {archive.extracted: [{source: /srv/source.tar.gz}, {user: daemon}]}

  mount-and-sysctl:
    size: 5
    reset: umount /mnt/bench* || true; rm -rf /mnt/bench* /etc/sysctl.d/bench.conf; sed -i /bench/d /etc/fstab; sysctl net.ipv4.tcp_fin_timeout=60
    states: |
      {% for n in range(size) %}
      /mnt/bench{{ n }}: {mount.mounted: [{device: bench{{ n }} }, {fstype: tmpfs}, {mkmnt: true}]}
      sysctl{{ n }}: {sysctl.present: [{name: net.ipv4.tcp_fin_timeout}, {value: 30}, {config: /etc/sysctl.d/bench.conf}]}
      {% endfor %}
