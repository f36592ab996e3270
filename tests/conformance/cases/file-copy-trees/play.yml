# Copies of folders: results, links, empty folders, modes and what is already there.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir -p src/sub/deep src/empty lone none outside have/sub && echo a > src/a && echo b > src/sub/b
        echo c > lone/c && echo o > outside/o && chmod 750 src/a src/sub && chmod 700 have/sub src/empty
        ln -s a src/to-file && ln -s ../outside src/to-folder && ln -s nowhere src/dangling && ln -s .. src/sub/up
        echo old > have/a && echo extra > have/extra && echo file > file
        mkdir -p plain/sub plain/empty && echo a > plain/a && echo b > plain/sub/b && chmod 750 plain/a plain/sub
        ln -s a plain/to-file && ln -s ../outside plain/to-folder
    - copy: src={{ out }}/src dest={{ out }}/planned
      register: r_check
      check_mode: true
    - copy: src={{ out }}/src dest={{ out }}/default
      register: r_default
    - copy: src={{ out }}/src dest={{ out }}/default
      register: r_again
    - copy: src={{ out }}/src/ dest={{ out }}/followed local_follow=true
      register: r_followed
    - copy: src={{ out }}/src/ dest={{ out }}/kept local_follow=false mode=preserve
      register: r_kept
    - copy: src={{ out }}/src/ dest={{ out }}/kept local_follow=false mode=preserve
      register: r_kept_again
    - copy: src={{ out }}/plain/ dest={{ out }}/have force=false directory_mode=0711
      register: r_unforced
    - copy: src={{ out }}/plain/ dest={{ out }}/modes mode=0600 directory_mode=0711
      register: r_modes
    - copy: src={{ out }}/plain/ dest={{ out }}/modes mode=0640 directory_mode=0755
      register: r_modes_later
    - copy: src={{ out }}/lone dest={{ out }}/one
      register: r_one_file
    - copy: src={{ out }}/lone dest={{ out }}/one
      register: r_one_file_again
    - copy: src={{ out }}/none dest={{ out }}/nothing
      register: r_no_files
    - copy: src={{ out }}/none/ dest={{ out }}/nothing2
      register: r_no_files_slash
    - copy: src={{ out }}/lone/ dest={{ out }}/file
      register: s_onto_file
    - copy: src={{ out }}/plain dest={{ out }}/planned remote_src=true
      register: r_remote_check
      check_mode: true
    - copy: src={{ out }}/plain dest={{ out }}/remote remote_src=true
      register: r_remote
    - copy: src={{ out }}/plain dest={{ out }}/remote remote_src=true
      register: r_remote_again
    - copy: src={{ out }}/plain/ dest={{ out }}/remote-slash remote_src=true mode=0700 directory_mode=0711
      register: r_remote_slash
    - copy: src={{ out }}/plain/ dest={{ out }}/remote-slash remote_src=true mode=0700 directory_mode=0711
      register: r_remote_slash_again
    - copy: src={{ out }}/plain/ dest={{ out }}/remote-followed remote_src=true local_follow=true
      register: r_remote_followed
    - copy: src={{ out }}/plain/ dest={{ out }}/remote-kept remote_src=true local_follow=false
      register: r_remote_kept
    - copy: src={{ out }}/lone/ dest={{ out }}/have remote_src=true force=false
      register: r_remote_unforced
    - copy: src={{ out }}/lone/ dest={{ out }}/x/y remote_src=true
      register: r_remote_no_parent
    - copy: src={{ out }}/lone/ dest={{ out }}/file remote_src=true
      register: s_remote_onto_file
    - shell: |
        cd {{ out }}
        mkdir merged && echo old > merged/a && echo extra > merged/extra && cp -Rp plain unlinked && rm unlinked/to-*
    - copy: src={{ out }}/unlinked/ dest={{ out }}/merged remote_src=true
      register: r_remote_merged
    - copy: src={{ out }}/lone/ dest={{ out }}/remote-mode remote_src=true mode=0700
      register: r_remote_mode
    - template: {src: results.j2, dest: "{{ out }}/results"}
      vars: {varying: [src]}
