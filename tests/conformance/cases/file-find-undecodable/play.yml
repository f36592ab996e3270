- hosts: localhost
  gather_facts: false
  tasks:
    - shell: printf 'caf\351\n' > {{ out }}/latin
    - {find: {paths: "{{ out }}", contains: tea}, register: usual}
    - {find: {paths: "{{ out }}", contains: tea, encoding: martian}, register: unknown}
    - copy:
        dest: "{{ out }}/result"
        content: "{% for it in [usual, unknown] %}{{ it.msg }} {{ it.skipped_paths }} {{ it.warnings | length }}\n{% endfor %}"
