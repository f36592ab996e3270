image: reference+gnupg+python3-pip+python3-venv+python3-debian+debconf-utils
setup: |
  mkdir -p /srv/repository /srv/wheels /tmp/package/DEBIAN
  for number in $(seq 0 49); do
    printf 'Package: bench%s\nVersion: 1\nArchitecture: all\nMaintainer: lab\nDescription: empty\n' $number >/tmp/package/DEBIAN/control
    file=/srv/repository/bench$number.deb
    dpkg-deb --build /tmp/package $file
    { cat /tmp/package/DEBIAN/control; printf 'Filename: %s\nSize: %s\nSHA256: %s\n\n' ${file##*/} $(stat -c %s $file) $(sha256sum <$file | cut -c-64); } >>/srv/repository/Packages

    about=/tmp/bench$number-1.dist-info
    mkdir $about
    printf 'Metadata-Version: 2.1\nName: bench%s\nVersion: 1\n' $number >$about/METADATA
    printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >$about/WHEEL
    touch $about/RECORD
    python3 -m zipfile -c /srv/wheels/bench$number-1-py3-none-any.whl $about
  done
  rm -f /etc/apt/sources.list /etc/apt/sources.list.d/*
  echo 'deb [trusted=yes] file:/srv/repository ./' >/etc/apt/sources.list
  apt-get update
  printf '[global]\nno-index = true\nfind-links = /srv/wheels\ndisable-pip-version-check = true\n' >/etc/pip.conf
  python3 -m venv /srv/venv
cases:
  apt-list:
    size: 5
    reset: &purge dpkg --purge $(seq -f bench%g 0 49)
    tasks: |
      - apt: {name: "{{ range(size) | map('regex_replace', '^', 'bench') | list }}"}
    programs: ['apt-get install -y $(seq -f bench%g 0 $((SIZE - 1)))', "true"]

  apt-latest:
    size: 2
    reset: *purge
    tasks: |
      - apt: {name: "bench{{ item }}", state: latest}
        loop: "{{ range(size) | list }}"
    programs:
      - &one-by-one for number in $(seq $SIZE); do apt-get install -y bench$number; done
      - apt-cache policy bench0

  apt-upgrade:
    size: 1
    tasks: |
      - apt: {update_cache: true, upgrade: dist}
        loop: "{{ range(size) | list }}"
    programs:
      - &upgrade for number in $(seq $SIZE); do apt-get update; apt-get dist-upgrade -y; done
      - *upgrade

  package:
    size: 2
    reset: *purge
    tasks: |
      - package: {name: "bench{{ item }}"}
        loop: "{{ range(size) | list }}"
    programs: [*one-by-one, "true"]

  package_facts:
    size: 1
    tasks: |
      - package_facts:
        loop: "{{ range(size) | list }}"

  dpkg_selections:
    size: 5
    reset: apt-get install -y $(seq -f bench%g 0 49); apt-mark unhold 'bench*'
    tasks: |
      - dpkg_selections: {name: "bench{{ item }}", selection: hold}
        loop: "{{ range(size) | list }}"
    programs: ['for number in $(seq 0 $((SIZE - 1))); do echo bench$number hold | dpkg --set-selections; done', "true"]

  debconf:
    size: 2
    reset: echo PURGE | debconf-communicate bench
    tasks: |
      - debconf: {name: bench, question: "bench/question{{ item }}", value: "on", vtype: string}
        loop: "{{ range(size) | list }}"
    programs:
      - for number in $(seq $SIZE); do debconf-show bench; echo "bench bench/question$number string on" | debconf-set-selections; done
      - debconf-show bench

  apt_repository:
    size: 5
    reset: &no-sources rm -f /etc/apt/sources.list.d/*
    tasks: |
      - apt_repository: {repo: "deb [trusted=yes] file:/srv/repository{{ item }} ./", filename: "bench{{ item }}", update_cache: false}
        loop: "{{ range(size) | list }}"

  deb822_repository:
    size: 5
    reset: *no-sources
    tasks: |
      - deb822_repository: {name: "bench{{ item }}", uris: "file:/srv/repository{{ item }}", suites: [./], enabled: false}
        loop: "{{ range(size) | list }}"

  apt_key:
    size: 2
    reset: rm -f /etc/apt/keyrings/bench*; cp /etc/apt/trusted.gpg.d/debian-archive-bookworm-stable.asc /srv/key.asc
    tasks: |
      - apt_key: {file: /srv/key.asc, keyring: "/etc/apt/keyrings/bench{{ item }}.gpg"}
        loop: "{{ range(size) | list }}"

  yum_repository:
    size: 5
    reset: rm -rf /etc/yum.repos.d; mkdir /etc/yum.repos.d
    tasks: |
      - yum_repository: {name: "bench{{ item }}", description: Bench, baseurl: "https://packages.example/{{ item }}"}
        loop: "{{ range(size) | list }}"

  pip:
    size: 1
    reset: rm -rf /srv/venv/lib/*/site-packages/bench*
    tasks: |
      - pip: {name: "bench{{ item }}", virtualenv: /srv/venv}
        loop: "{{ range(size) | list }}"
    programs:
      - for number in $(seq $SIZE); do /srv/venv/bin/pip install bench$number; done
      - /srv/venv/bin/pip list
