# What `stat` says about files, folders, links and what is not there.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir dir && echo one > one && chmod 4750 one && ln -s one link && ln -s no/where dangling && mkfifo pipe && : > empty
    - stat: path={{ out }}/one
      register: r_file
    - stat: path={{ out }}/one get_checksum=false get_mime=false get_attributes=false
      register: r_bare
    - stat: path={{ out }}/one checksum_algorithm=sha256 get_selinux_context=true
      register: r_sha256
    - stat: path={{ out }}/dir
      register: r_folder
    - stat: path={{ out }}/link
      register: r_link
    - stat: path={{ out }}/link follow=true
      register: r_followed
    - stat: path={{ out }}/dangling
      register: r_dangling
    - stat: path={{ out }}/dangling follow=true
      register: r_dangling_followed
    - stat: path={{ out }}/pipe
      register: r_pipe
    - stat: path={{ out }}/missing
      register: r_missing
      check_mode: true
    - stat: {path: ""}
      register: r_empty_path
    - shell: |
        cd {{ out }}
        rm pipe
    - template: {src: results.j2, dest: "{{ out }}/results"}
