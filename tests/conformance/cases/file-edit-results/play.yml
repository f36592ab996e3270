# What `blockinfile` and `replace` return and refuse.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir dir && : > empty && printf 'a\r\nb\r\n' > crlf && printf 'caf\351\n' > latin1
        printf 'a\n# BEGIN ANSIBLE MANAGED BLOCK\nb\n' > unclosed && printf 'a\nb' > bare && printf 'a\nb' > bare2
        printf 'a\n# END ANSIBLE MANAGED BLOCK\nb\n# BEGIN ANSIBLE MANAGED BLOCK\nc\n' > reversed
        printf '# BEGIN ANSIBLE MANAGED BLOCK\n1\n# END ANSIBLE MANAGED BLOCK\nx\n# BEGIN ANSIBLE MANAGED BLOCK\n2\n# END ANSIBLE MANAGED BLOCK\n' > twice
        printf 'a\n# BEGIN ANSIBLE MANAGED BLOCK\n1\n# END ANSIBLE MANAGED BLOCK' > unended
        for name in main multi multi2 spaced same text fenced; do printf 'a=1\nb=2\na=3\nc=4\n' > $name; done
    - blockinfile: path={{ out }}/main block=x
      register: r_inserted
    - blockinfile: path={{ out }}/main block=x
      register: r_again
    - blockinfile: path={{ out }}/main block=y mode=0600
      register: r_updated
    - blockinfile: path={{ out }}/main block=y mode=0640
      register: r_mode_only
    - blockinfile: path={{ out }}/main block=z backup=true
      register: r_check
      check_mode: true
    - blockinfile: path={{ out }}/main state=absent
      register: r_removed
    - blockinfile: path={{ out }}/main state=absent
      register: r_removed_again
    - blockinfile: path={{ out }}/empty block=x prepend_newline=true append_newline=true
      register: r_empty_file
    - blockinfile: path={{ out }}/unclosed block=x
      register: r_unclosed
    - blockinfile: path={{ out }}/reversed block=x
      register: r_reversed
    - blockinfile: path={{ out }}/twice block=x
      register: r_twice
    - blockinfile: path={{ out }}/unended block=1
      register: r_unended
    - blockinfile: path={{ out }}/bare state=absent
      register: r_bare_absent
    - blockinfile: path={{ out }}/bare2 block=x insertbefore=^b
      register: r_bare_before
    - blockinfile: {path: "{{ out }}/multi", block: x, insertafter: '(?m)^b=2\na='}
      register: r_multiline_after
    - blockinfile: {path: "{{ out }}/multi2", block: x, insertbefore: '(?m)^a=\d\n'}
      register: r_multiline_before
    - blockinfile: path={{ out }}/spaced block=x insertafter=^b prepend_newline=true append_newline=true
      register: r_spaced
    - blockinfile: path={{ out }}/spaced block=x insertafter=^b prepend_newline=true append_newline=true
      register: r_spaced_again
    - blockinfile: path={{ out }}/spaced state=absent prepend_newline=true append_newline=true
      register: r_spaced_absent
    - blockinfile: path={{ out }}/same block=x marker=#
      register: r_same_marker
    - blockinfile: path={{ out }}/same block=x marker=#
      register: r_same_marker_again
    - blockinfile: path={{ out }}/new/file block=x create=true
      register: r_created
    - blockinfile: path={{ out }}/planned block=x create=true
      register: r_created_check
      check_mode: true
    - blockinfile: path={{ out }}/created-empty create=true
      register: r_created_empty
    - blockinfile: path={{ out }}/not-created create=true state=absent
      register: r_absent_create
    - blockinfile: path={{ out }}/missing state=absent
      register: r_absent_missing
    - blockinfile: path={{ out }}/missing block=x
      register: r_missing
    - blockinfile: path={{ out }}/dir block=x
      register: r_folder
    - blockinfile: path={{ out }}/latin1 block=é encoding=latin-1
      register: r_latin1
    - replace: path={{ out }}/text regexp=^a replace=z
      register: r_replace
    - replace: path={{ out }}/text regexp=^a replace=z
      register: r_replace_again
    - replace: path={{ out }}/text regexp=^b replace=b
      register: r_replace_same
    - replace: path={{ out }}/text regexp=^b replace=y backup=true
      register: r_replace_check
      check_mode: true
    - replace: path={{ out }}/text regexp=^q mode=0600
      register: r_replace_mode
    - replace: path={{ out }}/text regexp=^c mode=0640
      register: r_replace_both
    - replace: path={{ out }}/fenced regexp=a replace=A after=b=
      register: r_replace_after
    - replace: path={{ out }}/fenced regexp== replace=- before==
      register: r_replace_before
    - replace: path={{ out }}/fenced regexp=\d replace=N after== before==
      register: r_replace_between
    - replace: path={{ out }}/fenced regexp=a after=zzz mode=0600
      register: r_replace_unfenced
    - replace: {path: "{{ out }}/text", regexp: b, replace: '\3'}
      register: s_replace_bad_group
    - replace: path={{ out }}/missing regexp=a
      register: r_replace_missing
    - replace: path={{ out }}/dir regexp=a
      register: r_replace_folder
    - replace: path={{ out }}/latin1 regexp=é replace=è encoding=latin-1
      register: r_replace_latin1
    - template: {src: results.j2, dest: "{{ out }}/results"}
