image: reference+git+busybox
setup: |
  mkdir -p /srv/site
  for number in $(seq 0 49); do seq $((number * 100)) >/srv/site/$number; done
  echo '{"state": "up"}' >/srv/site/health.json
  systemd-run busybox httpd -f -p 127.0.0.1:8080 -h /srv/site
  git init -q -b main /srv/origin
  cp /srv/site/* /srv/origin
  git -C /srv/origin add .
  git -C /srv/origin -c user.name=lab -c user.email=lab@example.org commit -qm first
cases:
  get_url:
    size: 5
    reset: rm -rf /srv/work; mkdir /srv/work
    tasks: |
      - get_url: {url: "http://127.0.0.1:8080/{{ item }}", dest: "/srv/work/{{ item }}", mode: "0644"}
        loop: "{{ range(size) | list }}"

  get_url-checksum:
    size: 5
    reset: rm -rf /srv/work; mkdir /srv/work
    tasks: |
      - get_url:
          url: http://127.0.0.1:8080/health.json
          dest: "/srv/work/{{ item }}"
          checksum: "sha256:{{ ('{\"state\": \"up\"}' ~ newline) | hash('sha256') }}"
        vars: {newline: "\n"}
        loop: "{{ range(size) | list }}"

  uri:
    size: 5
    tasks: |
      - uri: {url: "http://127.0.0.1:8080/health.json", return_content: true}
        loop: "{{ range(size) | list }}"
        register: health

  wait_for:
    size: 5
    tasks: |
      - wait_for: {port: 8080}
        loop: "{{ range(size) | list }}"
      - wait_for: {path: /srv/site/health.json, search_regex: up}
        loop: "{{ range(size) | list }}"

  wait_for_connection:
    size: 1
    tasks: |
      - wait_for_connection:
        loop: "{{ range(size) | list }}"

  git:
    size: 2
    reset: rm -rf /srv/work
    tasks: |
      - git: {repo: /srv/origin, dest: "/srv/work/{{ item }}", version: main}
        loop: "{{ range(size) | list }}"
    programs:
      - for number in $(seq $SIZE); do git clone -q /srv/origin /srv/work/$number; done
      - for number in $(seq $SIZE); do cd /srv/work/$number; git status -s; git fetch -q; done
