# Unpacking tar archives: what counts as a change, members, options and failures.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir -p src/top/sub plain again modes stripped some most newer remote single && cd src
        echo a > top/a && echo b > 'top/sub/b c' && chmod 750 top/a && ln -s a top/link && touch -t 200101010000 top/a
        tar czf ../a.tgz top && tar cf ../a.tar top/a && cd .. && echo text > text && gzip -nc text > text.gz
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/plain
      register: s_check
      check_mode: true
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/plain list_files=true
      register: r_new
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/plain
      register: r_again
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/plain
      register: s_again_check
      check_mode: true
    - shell: |
        cd {{ out }}
        echo edited > plain/top/a
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/plain remote_src=true
      register: r_edited
    - shell: |
        cd {{ out }}
        chmod 600 plain/top/a
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/plain copy=false
      register: r_chmodded
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/modes mode=u=rwX,go=
      register: r_modes
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/modes mode=u=rwX,go=
      register: r_modes_again
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/modes mode=0755
      register: r_modes_other
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/stripped extra_opts=--strip-components=1 list_files=true mode=0750
      register: r_stripped
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/stripped extra_opts=--strip-components=1 mode=0750
      register: r_stripped_again
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/some include=top/a list_files=true
      register: r_included
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/most exclude=top/sub,*link list_files=true
      register: r_excluded
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/most exclude=top/sub,*link
      register: r_excluded_again
    - shell: |
        cd {{ out }}
        mkdir newer/top && echo mine > newer/top/a
    - unarchive: src={{ out }}/a.tar dest={{ out }}/newer keep_newer=true
      register: r_newer
    - unarchive: src={{ out }}/a.tar dest={{ out }}/single mode=0700
      register: r_single
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/again creates={{ out }}/text
      register: r_creates
    - unarchive: src={{ out }}/a.tgz dest={{ out }}/missing
      register: r_no_dest
    - unarchive: src={{ out }}/missing dest={{ out }}/again remote_src=true
      register: r_no_source
    - unarchive: src={{ out }}/text dest={{ out }}/again
      register: s_no_archive
    - unarchive: src={{ out }}/text.gz dest={{ out }}/again
      register: s_only_compressed
    - shell: |
        cd {{ out }}
        rm a.tgz a.tar text.gz
    - template: {src: results.j2, dest: "{{ out }}/results"}
      vars: {varying: [src, extract_results]}
