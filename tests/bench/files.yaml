image: reference+rsync+unzip+zip
setup: |
  cat >/usr/local/bin/make-tree <<'END'
  #!/bin/sh
  # Usage: make-tree FOLDER COUNT
  for folder in $(seq $(($2 / 100))); do
    mkdir -p "$1/$folder"
    for file in $(seq 100); do echo "line $folder.$file" >"$1/$folder/$file.txt"; done
  done
  END
  chmod +x /usr/local/bin/make-tree
cases:
  file-loop:
    size: 10
    reset: rm -rf /srv/work
    tasks: |
      - file: {path: "/srv/work/folder{{ item }}", state: directory, mode: "0750", owner: daemon}
        loop: "{{ range(size) | list }}"

  file-links:
    size: 10
    reset: rm -rf /srv/work; mkdir /srv/work
    tasks: |
      - file: {path: "/srv/work/link{{ item }}", src: /etc/hostname, state: link}
        loop: "{{ range(size) | list }}"

  file-recurse:
    size: 1000
    reset: rm -rf /srv/work; make-tree /srv/work $SIZE
    tasks: |
      - file: {path: /srv/work, state: directory, recurse: true, owner: daemon, mode: "u=rwX,g=rX,o="}

  file-absent:
    size: 1000
    reset: rm -rf /srv/work; make-tree /srv/work $SIZE
    tasks: |
      - file: {path: /srv/work, state: absent}

  copy-loop:
    size: 10
    reset: rm -rf /srv/work; mkdir /srv/work
    prepare: for number in $(seq $SIZE); do seq $((number * 50)) >source$number; done
    tasks: |
      - copy: {src: "source{{ item + 1 }}", dest: /srv/work/, mode: "0640", owner: daemon}
        loop: "{{ range(size) | list }}"

  copy-tree:
    size: 10
    reset: rm -rf /srv/work
    prepare: for number in $(seq $SIZE); do mkdir -p tree/$((number % 7)); seq $number >tree/$((number % 7))/$number; done
    tasks: |
      - copy: {src: tree/, dest: /srv/work, owner: daemon}

  copy-remote:
    size: 100
    reset: rm -rf /srv/work /srv/source; make-tree /srv/source $SIZE
    tasks: |
      - copy: {src: /srv/source/, dest: /srv/work, remote_src: true, owner: daemon}

  template:
    size: 10
    reset: rm -rf /srv/work; mkdir /srv/work
    prepare: |
      echo '{% for port in range(50) %}listen {{ item }}:{{ port }} {{ inventory_hostname | upper }};
      {% endfor %}' >site.j2
    tasks: |
      - template: {src: site.j2, dest: "/srv/work/site{{ item }}", mode: "0644"}
        loop: "{{ range(size) | list }}"

  lineinfile:
    size: 10
    reset: seq 500 >/srv/lines
    tasks: |
      - lineinfile: {path: /srv/lines, regexp: "^key{{ item }}=", line: "key{{ item }}=on"}
        loop: "{{ range(size) | list }}"

  blockinfile:
    size: 10
    reset: seq 500 >/srv/lines
    tasks: |
      - blockinfile: {path: /srv/lines, marker: "# {mark} {{ item }}", block: "one\ntwo {{ item }}"}
        loop: "{{ range(size) | list }}"

  replace:
    size: 10
    reset: seq -f 'old%g;' 0 500 >/srv/lines
    tasks: |
      - replace: {path: /srv/lines, regexp: "^old{{ item }};", replace: "new{{ item }};"}
        loop: "{{ range(size) | list }}"

  ini_file:
    size: 10
    reset: rm -f /srv/settings.ini
    tasks: |
      - community.general.ini_file: {path: /srv/settings.ini, section: "part{{ item % 5 }}", option: "key{{ item }}", value: "on"}
        loop: "{{ range(size) | list }}"

  stat:
    size: 10
    reset: rm -rf /srv/work; make-tree /srv/work 100
    tasks: |
      - stat: {path: "/srv/work/1/{{ item + 1 }}.txt"}
        loop: "{{ range(size) | list }}"
        register: found

  slurp:
    size: 10
    reset: rm -rf /srv/work; make-tree /srv/work 100
    tasks: |
      - slurp: {src: "/srv/work/1/{{ item + 1 }}.txt"}
        loop: "{{ range(size) | list }}"
        register: found

  fetch:
    size: 10
    reset: rm -rf /srv/work; make-tree /srv/work 100
    tasks: |
      - fetch: {src: "/srv/work/1/{{ item + 1 }}.txt", dest: "{{ playbook_dir }}/fetched"}
        loop: "{{ range(size) | list }}"

  find:
    size: 200
    reset: rm -rf /srv/work; make-tree /srv/work $SIZE
    tasks: |
      - find: {paths: /srv/work, recurse: true, patterns: "*.txt", contains: 'line \d+\.7'}
        register: found

  find-loop:
    size: 5
    reset: rm -rf /srv/work; make-tree /srv/work $((SIZE * 100))
    tasks: |
      - find: {paths: "/srv/work/{{ item + 1 }}", patterns: "1*.txt", get_checksum: true}
        loop: "{{ range(size) | list }}"
        register: found

  tempfile:
    size: 10
    reset: rm -rf /srv/work; mkdir /srv/work
    tasks: |
      - tempfile: {path: /srv/work}
        loop: "{{ range(size) | list }}"

  assemble:
    size: 100
    reset: rm -rf /srv/work; mkdir -p /srv/work/parts; for number in $(seq $SIZE); do echo $number >/srv/work/parts/$number; done
    tasks: |
      - assemble: {src: /srv/work/parts, dest: /srv/work/whole, mode: "0644"}

  archive:
    size: 300
    reset: rm -rf /srv/work /srv/work.tar.gz; make-tree /srv/work $SIZE
    tasks: |
      - community.general.archive: {path: /srv/work, dest: /srv/work.tar.gz}

  unarchive-tar:
    size: 300
    reset: rm -rf /srv/work /srv/source; make-tree /srv/source $SIZE; tar -czf /srv/source.tar.gz -C /srv source; mkdir /srv/work
    tasks: |
      - unarchive: {src: /srv/source.tar.gz, dest: /srv/work, remote_src: true, owner: daemon}
    programs:
      - tar -xzf /srv/source.tar.gz -C /srv/work; chown -R daemon /srv/work/source
      - tar -dzf /srv/source.tar.gz -C /srv/work >/dev/null || true

  unarchive-zip:
    size: 300
    reset: rm -rf /srv/work /srv/source /srv/source.zip; make-tree /srv/source $SIZE; cd /srv; zip -qr source.zip source; mkdir work
    tasks: |
      - unarchive: {src: /srv/source.zip, dest: /srv/work, remote_src: true}
    programs:
      - unzip -qo /srv/source.zip -d /srv/work
      - unzip -qt /srv/source.zip

  synchronize:
    size: 200
    reset: rm -rf /srv/work
    prepare: mkdir tree; for number in $(seq $SIZE); do seq $number >tree/$number; done
    tasks: |
      - ansible.posix.synchronize: {src: tree/, dest: /srv/work, use_ssh_args: true}
