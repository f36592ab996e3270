# A module's warnings are in its result, also when it fails, and a loop gathers those of its items.
- hosts: all
  gather_facts: false
  tasks:
    - lineinfile: {path: "{{ out }}/lines", regexp: "{{ item }}", line: x, create: true}
      loop: ["", "^x", ""]
      register: looped
    - find: {paths: "{{ out }}/nowhere"}
      register: searched
    - command: {cmd: "false", executable: /bin/sh}
      register: failing
      ignore_errors: true
    - file: {path: "{{ out }}/folder", state: directory, owner: no-such-user, group: no-such-group}
      check_mode: true
      register: unowned
    - file: {path: "{{ out }}/nowhere", owner: no-such-user}
      check_mode: true
      register: missing
      ignore_errors: true
    - file: {path: "{{ out }}/lines", group: no-such-group}
      check_mode: true
      register: existing
      ignore_errors: true
    - copy:
        dest: "{{ out }}/results"
        content: |
          {% for result in [looped, searched, failing, unowned, missing, existing] + looped.results %}
          {{ result.failed }} {{ result.warnings | length if 'warnings' in result else 'no key' }}
          {% endfor %}
          {{ unowned.warnings | map('regex_search', 'failed to look up \\w+ [\\w-]+') | list }}
