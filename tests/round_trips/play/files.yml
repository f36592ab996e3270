# Run twice in one folder: the second time nothing changes, and each task may read only once.
- hosts: localhost
  gather_facts: false
  vars:
    mine: { owner: "{{ lookup('pipe', 'id -un') }}", mode: "u=rwX,go=rX" }
  module_defaults:
    archive: "{{ mine }}"
    assemble: "{{ mine }}"
    blockinfile: "{{ mine }}"
    copy: "{{ mine }}"
    file: "{{ mine }}"
    ini_file: "{{ mine }}"
    lineinfile: "{{ mine }}"
    replace: "{{ mine }}"
    template: "{{ mine }}"
    unarchive: "{{ mine }}"
  tasks:
    - file: { path: out/unpacked, state: directory }
    - file: { path: out/gone, state: absent }
    - file: { path: out/touched, state: touch, access_time: preserve, modification_time: "200101010000.00" }
    - file: { path: out/link, src: touched, state: link }
    - file: { path: out/hard, src: out/touched, state: hard }
    - copy: { content: text, dest: out/content }
    - copy: { src: tree/a, dest: out }
    - copy: { src: tree, dest: out }
    - copy: { src: out/a, dest: out/remote, remote_src: true }
    - file: { path: out/tree, recurse: true }
    - template: { src: sum.j2, dest: out/sum }
    - lineinfile: { path: out/edited, line: a, create: true }
    - blockinfile: { path: out/edited, block: b }
    - replace: { path: out/edited, regexp: absent }
    - ini_file: { path: out/settings.ini, section: s, option: o, value: v }
    - assemble: { src: out/tree, dest: out/all }
    - archive: { path: out/tree, dest: out/tree.tgz }
    - unarchive: { src: out/tree.tgz, dest: out/unpacked, remote_src: true }
    - unarchive: { src: out/tree.tgz, dest: out/unpacked }
    - stat: { path: out/link }
    - find: { paths: out, recurse: true, age: -1d }
    - slurp: { src: out/a }
    - fetch: { src: out/a, dest: fetched }
