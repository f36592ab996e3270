# What `find` counts, skips and says about each path.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir -p t/sub/deep t/.hid o && echo needle > t/a && printf 'x\nhay needle\n' > t/sub/b && : > t/sub/deep/c && : > t/.hid/d
        echo o > o/o && ln -s ../o t/folder && ln -s a t/file && ln -s nowhere t/dangling && chmod 600 t/a && chmod 755 t/sub/b
    - find: paths={{ out }}/t patterns=a get_checksum=true
      register: r_one
    - find: paths={{ out }}/t/ file_type=any
      register: r_flat
    - find: paths={{ out }}/t recurse=true
      register: r_recurse
    - find: paths={{ out }}/t recurse=true follow=true file_type=any
      register: r_follow
    - find: paths={{ out }}/t follow=true
      register: r_follow_files
    - find: paths={{ out }}/t file_type=directory size=1g
      register: r_folders
    - find: paths={{ out }}/t file_type=link size=1g
      register: r_links
    - find: paths={{ out }}/t file_type=any size=1g
      register: r_any_size
    - find: paths={{ out }}/t file_type=any contains=zzz
      register: r_any_contains
    - find: paths={{ out }}/t recurse=true depth=2
      register: r_depth
    - find: paths={{ out }}/t recurse=true depth=0
      register: r_depth_zero
    - find: paths={{ out }}/t recurse=true size=-7
      register: r_small
    - find: paths={{ out }}/t age=-1d age_stamp=ctime
      register: r_young
    - find: paths={{ out }}/t recurse=true contains=needle read_whole_file=true
      register: r_whole
    - find: paths={{ out }}/t recurse=true mode=0600
      register: r_mode_exact
    - find: paths={{ out }}/t recurse=true mode=0111 exact_mode=false
      register: r_mode_least
    - find: paths={{ out }}/t recurse=true mode=u=rx exact_mode=false
      register: r_mode_some
    - find: paths={{ out }}/t recurse=true mode=u=rw
      register: r_mode_letters
    - find: paths={{ out }}/t limit=0
      register: r_limit_zero
    - find: paths={{ out }}/t use_regex=true excludes=b
      register: r_regex_default
    - find: {paths: ["{{ out }}/o", "{{ out }}/missing", "{{ out }}/t/a", "{{ out }}/t/folder"]}
      register: r_two
    - find: paths={{ out }}/t age=soon
      register: r_bad_age
    - find: paths={{ out }}/t size=big
      register: r_bad_size
    - find: paths={{ out }}/t recurse=true limit=1
      register: r_limit
    - template: {src: results.j2, dest: "{{ out }}/results"}
