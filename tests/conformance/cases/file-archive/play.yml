# Packing and compressing: names of members, patterns, removal and what counts as a change.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir -p t/sub t/empty doomed/sub && echo a > t/a.txt && echo b > t/b.log && echo c > t/sub/c.txt && ln -s a.txt t/link
        echo one > one && echo two > two && echo d > doomed/sub/d
    - archive: path={{ out }}/t dest={{ out }}/folder.tgz
      register: s_check
      check_mode: true
    - archive: path={{ out }}/t dest={{ out }}/folder.tgz mode=0600
      register: r_folder
    - archive: path={{ out }}/t dest={{ out }}/folder.tgz mode=0600
      register: r_again
    - archive: path={{ out }}/t/ dest={{ out }}/slash.tar format=tar
      register: r_slash
    - archive: path={{ out }}/t/* dest={{ out }}/glob.tgz exclude_path={{ out }}/t/*.log
      register: r_glob
    - archive: path={{ out }}/t dest={{ out }}/patterns.tgz exclusion_patterns=*.txt
      register: r_patterns
    - archive: path={{ out }}/one,{{ out }}/t/sub,{{ out }}/missing dest={{ out }}/several.tgz
      register: r_several
    - archive: path={{ out }}/one
      register: r_single
    - archive: path={{ out }}/one
      register: r_single_again
    - archive: path={{ out }}/one format=tar
      register: r_single_tar
    - archive: path={{ out }}/one dest={{ out }}/forced.tgz force_archive=true
      register: r_forced
    - archive: path={{ out }}/t/sub
      register: s_folder_unnamed
    - archive: path={{ out }}/one,{{ out }}/two
      register: s_no_dest
    - archive: path={{ out }}/missing dest={{ out }}/missing.gz
      register: r_missing
    - archive: path={{ out }}/zz* dest={{ out }}/none.tgz
      register: s_no_match
    - archive: path={{ out }}/doomed dest={{ out }}/removed.tgz remove=true
      register: r_removed
    - archive: path={{ out }}/doomed dest={{ out }}/removed.tgz remove=true
      register: r_removed_again
    - archive: path={{ out }}/two remove=true
      register: r_removed_single
    - shell: |
        cd {{ out }}
        echo more >> t/a.txt
    - archive: path={{ out }}/t dest={{ out }}/folder.tgz mode=0600
      register: r_edited
    - shell: |
        cd {{ out }}
        for name in *.tgz *.tar; do tar tf $name | sort > $name.members; rm $name; done; gzip -dc one.gz two.gz > unpacked; rm *.gz
    - template: {src: results.j2, dest: "{{ out }}/results"}
      vars: {varying: [size]}
