image: reference
cases:
  list-grown-in-a-loop:
    size: 100
    tasks: |
      - set_fact: {rules: "{{ rules | default([]) + [{'port': item, 'name': 'rule' ~ item}] }}"}
        loop: "{{ range(size) | list }}"

  dict-grown-in-a-loop:
    size: 100
    tasks: |
      - set_fact: {ports: "{{ ports | default({}) | combine({'app' ~ item: {'port': item}}) }}"}
        loop: "{{ range(size) | list }}"

  list-grown-in-a-template:
    size: 2000
    tasks: |
      - set_fact:
          names: "{% set found = [] %}{% for n in range(size) %}{% set _ = found.append('host' ~ n) %}{% endfor %}{{ found }}"
      - assert: {that: names | unique | length == size, quiet: true}

  hostvars:
    size: 30
    tasks: |
      - add_host: {name: "node{{ item }}.example", groups: fleet, address: "10.0.{{ item // 250 }}.{{ item % 250 }}", rack: "{{ item % 7 }}"}
        loop: "{{ range(size) | list }}"
      - copy:
          dest: /srv/hosts
          content: "{% for host in groups.fleet %}{{ hostvars[host].address }} {{ host }}\n{% endfor %}"
      - set_fact: {racks: "{{ groups.fleet | map('extract', hostvars) | groupby('rack') | map('first') | list }}"}
      - debug: {msg: "{{ hostvars[item].address }}"}
        loop: "{{ groups.fleet }}"

  derived-variables:
    size: 30
    tasks: |
      - debug: {msg: "{{ by_name['app' ~ item].port }} of {{ public | length }}"}
        loop: "{{ range(size) | list }}"
        vars:
          apps: "{% set all = [] %}{% for n in range(size) %}{{ all.append({'name': 'app' ~ n, 'port': 8000 + n}) or '' }}{% endfor %}{{ all | to_json }}"
          listed: "{{ apps | from_json }}"
          by_name: "{{ dict(listed | map(attribute='name') | zip(listed)) }}"
          public: "{{ listed | selectattr('port', 'even') | list }}"

  filters:
    size: 500
    tasks: |
      - set_fact: {names: "{{ range(size) | map('string') | map('regex_replace', '^', 'app') | list }}"}
      - set_fact:
          joined: "{{ names | sort | select('match', 'app1') | join(',') }}"
          common: "{{ names | intersect(names[::2]) | difference(names[::3]) | sort }}"
          listed: "{{ dict(names | zip(names)) | dict2items | to_nice_yaml | from_yaml | items2dict | to_json | hash('sha256') }}"

  include_tasks:
    size: 10
    reset: rm -rf /srv/work
    prepare: |
      cat >app.yml <<'END'
      - file: {path: "/srv/work/{{ item }}", state: directory}
      - copy: {dest: "/srv/work/{{ item }}/settings", content: "port={{ item }}\n"}
      END
    tasks: |
      - include_tasks: app.yml
        loop: "{{ range(size) | list }}"

  include_role:
    size: 10
    reset: rm -rf /srv/work
    prepare: |
      mkdir -p roles/app/tasks roles/app/defaults
      echo 'folder: "/srv/work/{{ app }}"' >roles/app/defaults/main.yml
      cat >roles/app/tasks/main.yml <<'END'
      - file: {path: "{{ folder }}", state: directory}
      - copy: {dest: "{{ folder }}/settings", content: "port={{ app }}\n"}
      END
    tasks: |
      - include_role: {name: app}
        vars: {app: "{{ item }}"}
        loop: "{{ range(size) | list }}"

  include_vars:
    size: 10
    prepare: mkdir vars; for number in $(seq $SIZE); do seq -f "key${number}_%g{} value" 50 | sed 's/{}/:/' >vars/$number.yml; done
    tasks: |
      - include_vars: "{{ item + 1 }}.yml"
        loop: "{{ range(size) | list }}"

  reads-on-the-controller:
    size: 5
    reset: rm -rf /srv/work; mkdir /srv/work
    prepare: |
      for number in $(seq $SIZE); do cat <<END; done >steps.yml
      - stat: {path: /etc/passwd}
        delegate_to: localhost
        register: source
      - copy: {dest: /srv/work/$number, content: "$number"}
        when: source.stat.exists
      END
    tasks: |
      - import_tasks: steps.yml

  checks:
    size: 30
    tasks: |
      - assert: {that: [item >= 0, item is number], quiet: true}
        loop: "{{ range(size) | list }}"
      - fail: {msg: too large}
        when: item > size
        loop: "{{ range(size) | list }}"
      - group_by: {key: "size_{{ size }}"}
      - validate_argument_spec:
          argument_spec: {ports: {type: list, elements: int}}
          provided_arguments: {ports: "{{ range(size) | list }}"}
      - set_fact: {settings: {port: 1}}
      - ansible.utils.update_fact: {updates: [{path: settings.port, value: "{{ item }}"}]}
        loop: "{{ range(size) | list }}"
