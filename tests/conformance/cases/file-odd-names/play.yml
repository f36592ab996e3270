# Names with spaces, quotes, line breaks, `$()`, globs or a leading dash stay text. The second run changes nothing.
- hosts: localhost
  gather_facts: false
  vars:
    name: "-a b 'c' \"d\"\n$(touch e) `f` \\g * %s é;"
    folder: "{{ out }}/{{ name }}"
  tasks:
    - file: {path: "{{ folder }}", state: directory, mode: "0750"}
    - copy: {dest: "{{ folder }}/{{ name }}", content: "{{ name }}\n", mode: "0640"}
    - copy: {src: "{{ folder }}/{{ name }}", dest: "{{ folder }}/-remote", remote_src: true}
    - file: {src: "{{ name }}", dest: "{{ folder }}/link {{ name }}", state: link}
    - lineinfile: {path: "{{ folder }}/edited {{ name }}", line: "$(x)", create: true, validate: test -s %s}
    - assemble: {src: "{{ folder }}", dest: "{{ out }}/all {{ name }}"}
    - copy: {src: "{{ folder }}/", dest: "{{ out }}/tree", remote_src: true}
    - stat: {path: "{{ folder }}/link {{ name }}", follow: true}
      register: seen
    - find: {paths: ["{{ folder }}"], get_checksum: true}
      register: found
    - slurp: {src: "{{ folder }}/{{ name }}"}
      register: read
    - copy:
        dest: "{{ out }}/results"
        content: |
          {{ seen.stat.checksum }} {{ read.content }}
          {% for file in found.files | sort(attribute='path') %}
          {{ file.path | basename }} {{ file.checksum }}
          {% endfor %}
