# What `slurp`, `fetch`, `assemble` and `tempfile` return and refuse.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir dir parts none && echo one > one && ln -s one link && printf 'caf\351' > latin1
        printf a > parts/a && echo b > parts/b && : > parts/c && echo d > parts/d && ln -s ../one parts/e
    - slurp: src={{ out }}/link
      register: r_slurp
    - slurp: path={{ out }}/latin1
      register: r_slurp_check
      check_mode: true
    - slurp: src={{ out }}/one armor=false
      register: r_slurp_plain
    - slurp: src={{ out }}/missing
      register: r_slurp_missing
    - slurp: src={{ out }}/dir
      register: r_slurp_folder
    - fetch: src={{ out }}/link dest={{ out }}/got/ flat=true
      register: r_fetch
    - fetch: src={{ out }}/link dest={{ out }}/got/ flat=true
      register: r_fetch_again
    - fetch: src={{ out }}/one dest={{ out }}/got/named flat=true validate_checksum=false
      register: r_fetch_named
    - fetch: src={{ out }}/one dest={{ out }}/planned flat=true
      register: s_fetch_check
      check_mode: true
    - fetch: src={{ out }}/one dest={{ out }}/dir flat=true
      register: r_fetch_onto_folder
    - fetch: src={{ out }}/missing dest={{ out }}/got
      register: r_fetch_missing
    - fetch: src={{ out }}/missing dest={{ out }}/got fail_on_missing=false
      register: r_fetch_missing_allowed
    - fetch: src={{ out }}/dir dest={{ out }}/got
      register: r_fetch_folder
    - fetch: src={{ out }}/dir dest={{ out }}/got fail_on_missing=false
      register: s_fetch_folder_allowed
    - fetch: src=files/parts/1 dest={{ out }}/tree/
      register: r_fetch_relative
    - fetch: src=files/../files/parts/2 dest={{ out }}/tree
      register: r_fetch_upwards
    - assemble: src={{ out }}/parts dest={{ out }}/all
      register: r_assemble
    - assemble: src={{ out }}/parts dest={{ out }}/all
      register: r_assemble_again
    - assemble: src={{ out }}/parts dest={{ out }}/all mode=0600
      register: r_assemble_mode
    - assemble: src={{ out }}/parts dest={{ out }}/planned
      register: r_assemble_check
      check_mode: true
    - assemble: {src: "{{ out }}/parts", dest: "{{ out }}/delimited", delimiter: '--\n\t-'}
      register: r_assemble_delimited
    - assemble: {src: "{{ out }}/parts", dest: "{{ out }}/ended", delimiter: "-\n", regexp: "[ab]"}
      register: r_assemble_ended
    - assemble: src={{ out }}/none dest={{ out }}/nothing
      register: r_assemble_nothing
    - assemble: src={{ out }}/missing dest={{ out }}/x
      register: r_assemble_missing
    - assemble: src={{ out }}/one dest={{ out }}/x
      register: r_assemble_file
    - assemble: {src: "{{ out }}/parts", dest: "{{ out }}/x", validate: "false %s"}
      register: s_assemble_rejected
    - assemble: src=parts dest={{ out }}/local remote_src=false delimiter=-
      register: s_assemble_local
    - assemble: src=parts dest={{ out }}/planned remote_src=false
      register: s_assemble_local_check
      check_mode: true
    - tempfile: path={{ out }}/dir
      register: r_tempfile_check
      check_mode: true
    - tempfile: path={{ out }}/missing
      register: s_tempfile_missing
    - tempfile: path={{ out }}/dir prefix=../x
      register: r_tempfile_slash
    - template: {src: results.j2, dest: "{{ out }}/results"}
