image: reference
setup: |
  cat >/usr/local/bin/forget-accounts <<'END'
  #!/bin/sh
  sed -i '/^bench/d; s/,\?bench[0-9]*//g' /etc/passwd /etc/shadow /etc/group /etc/gshadow
  rm -rf /home/bench*
  END
  chmod +x /usr/local/bin/forget-accounts
cases:
  group:
    size: 5
    reset: forget-accounts
    tasks: |
      - group: {name: "bench{{ item }}", gid: "{{ 3000 + item }}"}
        loop: "{{ range(size) | list }}"
    programs: ['for number in $(seq $SIZE); do groupadd bench$number; done', "true"]

  user:
    size: 5
    reset: forget-accounts
    tasks: |
      - user: {name: "bench{{ item }}", shell: /bin/bash, groups: [adm], append: true}
        loop: "{{ range(size) | list }}"
    programs: ['for number in $(seq $SIZE); do useradd -m -G adm bench$number; done', "true"]

  authorized_key:
    size: 5
    reset: rm -rf /home/lab-user/keys
    prepare: for number in $(seq $SIZE); do ssh-keygen -q -t ed25519 -N '' -f key$number; done
    tasks: |
      - ansible.posix.authorized_key:
          user: lab-user
          path: /home/lab-user/keys/authorized
          key: "{{ lookup('file', 'key' ~ (item + 1) ~ '.pub') }}"
        loop: "{{ range(size) | list }}"

  known_hosts:
    size: 5
    reset: rm -f /srv/known_hosts
    prepare: ssh-keygen -q -t ed25519 -N '' -C '' -f key
    tasks: |
      - known_hosts: {path: /srv/known_hosts, name: "web{{ item }}.example", key: "web{{ item }}.example {{ lookup('file', 'key.pub') }}"}
        loop: "{{ range(size) | list }}"

  openssh_keypair:
    size: 5
    reset: rm -rf /srv/work; mkdir /srv/work
    tasks: |
      - community.crypto.openssh_keypair: {path: "/srv/work/key{{ item }}", type: ed25519}
        loop: "{{ range(size) | list }}"
    programs:
      - for number in $(seq $SIZE); do ssh-keygen -q -t ed25519 -N '' -f /srv/work/key$number; done
      - for number in $(seq $SIZE); do ssh-keygen -y -f /srv/work/key$number; done

  getent:
    size: 5
    tasks: |
      - getent: {database: passwd, key: "{{ ['root', 'daemon', 'lab-user'][item % 3] }}"}
        loop: "{{ range(size) | list }}"
