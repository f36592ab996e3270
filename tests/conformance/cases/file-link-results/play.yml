# What `file` returns and refuses for symbolic and hard links, and what `recurse` does with links.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir empty full into tree tree/sub outside && echo x > full/x && echo one > one && echo two > two
        echo old > old && echo old > old2 && echo o > outside/o && echo o > lone && echo f > tree/sub/f
        ln -s ../outside tree/folder && ln -s ../lone tree/file && ln -s nowhere tree/dangling && ln -s one soft
    - file: src=one dest={{ out }}/new state=link
      register: r_new
    - file: src=one dest={{ out }}/new state=link
      register: r_again
    - file: dest={{ out }}/new state=link
      register: r_no_source
    - file: dest={{ out }}/nothing state=link
      register: r_no_source_missing
    - file: src=one dest={{ out }}/planned state=link
      register: r_new_check
      check_mode: true
    - file: src=two dest={{ out }}/new state=link
      register: r_retarget_check
      check_mode: true
    - file: src=two dest={{ out }}/new state=link
      register: r_retarget
    - file: src=nowhere dest={{ out }}/a state=link
      register: r_missing_source
    - file: src=nowhere dest={{ out }}/a state=link
      register: r_missing_source_check
      check_mode: true
    - file: src=nowhere dest={{ out }}/dangling state=link force=true mode=0600
      register: r_dangling
    - file: src=nowhere dest={{ out }}/dangling state=link
      register: r_dangling_unforced
    - file: src=one dest={{ out }}/old state=link
      register: r_over_file
    - file: src={{ out }}/one dest={{ out }}/into state=link
      register: r_over_folder
    - file: src={{ out }}/one dest={{ out }}/empty state=link force=true
      register: r_over_empty_folder
    - file: src={{ out }}/one dest={{ out }}/full state=link force=true
      register: r_over_full_folder
    - file: src={{ out }}/one dest={{ out }}/no/parent state=link
      register: s_no_parent
    - file: src={{ out }}/one dest={{ out }}/hard state=hard
      register: r_hard_new
    - file: src={{ out }}/one dest={{ out }}/hard state=hard
      register: r_hard_again
    - file: dest={{ out }}/hard state=hard
      register: r_hard_no_source
    - file: dest={{ out }}/nothing state=hard
      register: r_hard_no_source_missing
    - file: src={{ out }}/one dest={{ out }}/planned state=hard
      register: r_hard_check
      check_mode: true
    - file: src={{ out }}/two dest={{ out }}/hard state=hard
      register: r_hard_other
    - file: src={{ out }}/two dest={{ out }}/hard state=hard force=true mode=0640
      register: r_hard_other_forced
    - file: src={{ out }}/one dest={{ out }}/old2 state=hard
      register: r_hard_over_file
    - file: src={{ out }}/one dest={{ out }}/old2 state=hard force=true
      register: r_hard_over_file_forced
    - file: src={{ out }}/one dest={{ out }}/soft state=hard
      register: r_hard_over_link
    - file: src={{ out }}/one dest={{ out }}/soft state=hard force=true
      register: r_hard_over_link_forced
    - file: src={{ out }}/nowhere dest={{ out }}/b state=hard
      register: r_hard_missing_source
    - file: src=one dest={{ out }}/relative state=hard
      register: r_hard_relative
    - file: src={{ out }}/one dest={{ out }}/into state=hard
      register: r_hard_into_folder
    - file: src=two dest={{ out }}/old2 state=link
      register: r_soft_over_hard
    - file: path={{ out }}/tree recurse=true mode=o-rwx follow=false
      register: r_recurse_check
      check_mode: true
    - file: path={{ out }}/tree recurse=true mode=o-rwx follow=false
      register: r_recurse_itself
    - file: path={{ out }}/tree recurse=true mode=g-rwx
      register: r_recurse_through
    - file: path={{ out }}/tree recurse=true mode=g-rwx
      register: r_recurse_again
    - template: {src: results.j2, dest: "{{ out }}/results"}
