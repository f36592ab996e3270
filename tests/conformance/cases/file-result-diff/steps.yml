- shell: |
    mkdir -p {{ top }}/full/inner && cd {{ top }}
    for name in plain gone lines block words copied full/inner/leaf; do echo old >$name; done
    printf 'a\0b' >binary; head -c 200000 /dev/zero | tr '\0' x >large; printf '[s]\nk = 1\n' >ini
    chmod -R u=rwX,go=rX . && ln -s plain link

- file: "{{ item | combine({'path': top ~ '/' ~ item.path}) }}"
  register: files
  loop:
    - {path: plain}
    - {path: plain, mode: "0600"}
    - {path: folder/below, state: directory, mode: "0700"}
    - {path: full, state: directory}
    - {path: link, state: link, src: gone}
    - {path: new-link, state: link, src: plain}
    - {path: hard, state: hard, src: "{{ top }}/lines"}
    - {path: hard, state: absent}
    - {path: gone, state: absent}
    - {path: gone, state: absent}
    - {path: full, state: absent}
    - {path: empty, state: touch, mode: "0600", access_time: preserve, modification_time: preserve}

- lineinfile: "{{ item | combine({'path': top ~ '/' ~ item.path}) }}"
  register: lines
  loop:
    - {path: lines, line: new}
    - {path: lines, line: new}
    - {path: lines, line: old, state: absent, mode: "0600"}
    - {path: made, line: new, create: true}

- blockinfile: {path: "{{ top }}/block", block: new}
  register: blocks
  loop: [first, again]

- replace: {path: "{{ top }}/words", regexp: old, replace: new}
  register: words
  loop: [first, again]

- community.general.ini_file: {path: "{{ top }}/ini", section: s, option: k, value: "2"}
  register: ini
  loop: [first, again]

- copy: "{{ item | combine({'dest': top ~ '/' ~ item.dest}) }}"
  register: copies
  loop:
    - {dest: copied, src: parts/a}
    - {dest: copied, src: parts/a}
    - {dest: copied, src: parts/a, mode: "0600"}
    - {dest: fresh, content: "new\n"}
    - {dest: binary, src: parts/a}
    - {dest: large, src: parts/a}
    - {dest: remote, src: "{{ top }}/words", remote_src: true}
    - {dest: tree, src: parts/}

- template: {src: n.j2, dest: "{{ top }}/rendered"}
  register: templates
  loop: [first, again]

- assemble: {src: parts, dest: "{{ top }}/joined", remote_src: false}
  register: joins
  loop: [first, again]

- copy:
    dest: "{{ top }}/results"
    content: |
      {% for result in [files, lines, blocks, words, ini, copies] | map(attribute='results') | flatten %}
      {{ result.item | to_json(sort_keys=true) }}: {{ result.diff | default('none') | to_json(sort_keys=true) }}
      {% endfor %}
      {# Ansible names a temporary file as the source of these. #}
      {% for result in templates.results + joins.results %}
      {{ result.diff | default('none') | to_json(sort_keys=true) | regex_replace('"after_header": "[^"]*"', 'SOURCE') }}
      {% endfor %}
