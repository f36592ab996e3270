- hosts: all
  gather_facts: false
  tasks:
    - file: { path: /srv/t/a/b, state: directory, owner: lab-user, mode: "2750" }
    - file: { path: /srv/t/doomed, state: absent }
    - file: { path: /srv/t/link, src: config, state: link }
    - file: { path: /srv/t/hard, src: /srv/t/timed, state: hard }
    - file: { path: /srv/t/timed, modification_time: "200102030405.06" }
    - copy: { content: "text\n", dest: "/srv/t/it's -here/$(a) b", mode: "0600", validate: test -s %s }
    - copy: { src: tree, dest: /srv/t/, group: lab-user }
    - copy: { src: /srv/t/parts/, dest: /srv/t/copied, remote_src: true }
    - file: { path: /srv/t/tree, mode: o-rwx, recurse: true }
    - template: { src: name.j2, dest: /srv/t/name }
    - lineinfile: { path: /srv/t/config, regexp: ^a=, line: a=9 }
    - blockinfile: { path: /srv/t/config, block: c=3 }
    - replace: { path: /srv/t/config, regexp: b=2, replace: b=8 }
    - ini_file: { path: /srv/t/new.ini, section: s, option: o, value: v }
    - assemble: { src: /srv/t/parts, dest: /srv/t/all }
    - unarchive: { src: /srv/parts.tgz, dest: /srv/t/unpacked, remote_src: true, owner: lab-user }
    - unarchive:
        src: /srv/parts.tgz
        dest: /srv/t/stripped
        remote_src: true
        extra_opts: [--strip-components=1]
        mode: go-rwx
    - archive: { path: /srv/t/parts, dest: /srv/packed.tgz }
      when: not ansible_check_mode
    - stat: { path: /srv/t/parts/sub/link, follow: true }
      register: seen
    - find: { paths: /srv/t/parts, recurse: true, age: -1d, contains: "[ol]" }
      register: found
    - slurp: { src: /srv/t/parts/1 }
      register: read
    - fetch: { src: /srv/t/parts/2, dest: "{{ out }}" }
    - tempfile: { state: directory }
    - copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {{ seen.stat.checksum }} {{ seen.stat.mode }} {{ seen.stat.pw_name }} {{ read.content }}
          {{ found.files | map(attribute='path') | sort }}
      delegate_to: localhost
      check_mode: false
