# `examined` counts one level more than `depth`, and a file in another encoding is put down to the folder that was given.
- hosts: all
  gather_facts: false
  tasks:
    - shell: mkdir -p tree/a/b/c && cd tree && touch top a/one a/b/two a/b/c/three && printf '\377\n' >a/odd
      args: {chdir: "{{ out }}"}
    - find: {paths: "{{ out }}/tree", recurse: true, depth: 2, file_type: any}
      register: shallow
    - find: {paths: "{{ out }}/tree", recurse: true, patterns: odd, contains: x, encoding: utf-8}
      register: undecodable
    - shell: rm tree/a/odd
      args: {chdir: "{{ out }}"}
    - copy:
        dest: "{{ out }}/results"
        content: |
          {{ shallow.matched }} of {{ shallow.examined }}
          {{ undecodable.msg }}: {{ undecodable.skipped_paths }}
