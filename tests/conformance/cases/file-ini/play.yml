# Options, sections, comments and repeated keys in `ini_file`.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        for name in set inactive keep multi add drop spaces top bare gone; do
          printf '# head\ntop = 1\n\n[a]\nx = 1\n;y = 2\n# z=3\nm = 1\nm = 2\nm=3\nflag\n\n# about b\n[ b ]\n  x=1\n\n' > $name
        done
        printf '[p]\nk = 1\nv = a\n\n[p]\nk = 2\nv = b\n' > peers && cp peers peers2 && printf '[a]\nx = 1' > unended
        echo '[a]' > target && ln -s target link && ln -s target followed && printf '\357\273\277[a]\nx = 1\n' > marked
    - ini_file: path={{ out }}/set section=a option=x value=2
      register: r_changed
    - ini_file: path={{ out }}/set section=a option=x value=2
      register: r_again
    - ini_file: path={{ out }}/set section=a option=new value=1
      register: r_added
    - ini_file: path={{ out }}/set section=b option=x value=1
      register: r_padded_section
    - ini_file: path={{ out }}/set section=b option=y value=1 no_extra_spaces=true
      register: r_added_last
    - ini_file: path={{ out }}/set section=c option=x value=1 mode=0600
      register: r_new_section
    - ini_file: path={{ out }}/set section=d
      register: r_section_only
    - ini_file: path={{ out }}/set section=e option=x value=1 backup=true
      register: r_check
      check_mode: true
    - ini_file: {path: "{{ out }}/set", section: d, option: e, value: ""}
      register: r_empty_value
    - ini_file: {path: "{{ out }}/set", section: d, option: f, value: true}
      register: r_flag_value
    - ini_file: path={{ out }}/set section=a option=x
      register: r_no_value
    - ini_file: path={{ out }}/inactive section=a option=y value=5
      register: r_inactive
    - ini_file: path={{ out }}/inactive section=a option=z value=3
      register: r_inactive_same
    - ini_file: path={{ out }}/keep section=a option=y value=5 modify_inactive_option=false
      register: r_inactive_kept
    - ini_file: {path: "{{ out }}/multi", section: a, option: m, values: [3, 7]}
      register: r_exclusive
    - ini_file: {path: "{{ out }}/multi", section: a, option: x, values: [5, 1, 6, 5]}
      register: r_exclusive_more
    - ini_file: {path: "{{ out }}/add", section: a, option: m, values: [2, 8, 9], exclusive: false}
      register: r_inclusive
    - ini_file: path={{ out }}/add section=a option=y value=2 exclusive=false
      register: r_inclusive_inactive
    - ini_file: path={{ out }}/drop section=a option=m value=2 state=absent exclusive=false
      register: r_drop_value
    - ini_file: path={{ out }}/drop section=a option=m state=absent exclusive=false
      register: r_drop_no_value
    - ini_file: path={{ out }}/drop section=a option=x value=9 state=absent
      register: r_drop_other_value
    - ini_file: path={{ out }}/drop section=a option=y state=absent
      register: r_drop_inactive
    - ini_file: path={{ out }}/gone section=a state=absent
      register: r_drop_section
    - ini_file: path={{ out }}/gone section=a state=absent
      register: r_drop_section_again
    - ini_file: path={{ out }}/spaces section=b option=x value=1 ignore_spaces=true
      register: r_spaces_ignored
    - ini_file: path={{ out }}/spaces section=a option=x value=1 no_extra_spaces=true
      register: r_spaces_removed
    - ini_file: path={{ out }}/top option=top value=2
      register: r_top_changed
    - ini_file: path={{ out }}/top option=more value=2
      register: r_top_added
    - ini_file: {path: "{{ out }}/top", section: "", option: e, value: 2}
      register: r_top_empty
    - ini_file: path={{ out }}/bare section=a option=flag allow_no_value=true
      register: r_bare_again
    - ini_file: path={{ out }}/bare section=a option=other allow_no_value=true
      register: r_bare_added
    - ini_file: path={{ out }}/bare section=a option=m allow_no_value=true
      register: r_bare_stripped
    - ini_file: path={{ out }}/bare section=a option=flag value=1
      register: r_bare_valued
    - ini_file: path={{ out }}/bare section=n option=flag allow_no_value=true
      register: r_bare_section
    - ini_file: {path: "{{ out }}/peers", section: p, section_has_values: [{option: k, value: 2}], option: v, value: c}
      register: r_peer
    - ini_file: {path: "{{ out }}/peers", section: p, section_has_values: [{option: k, value: 3}], option: v, value: d}
      register: r_peer_new
    - ini_file: {path: "{{ out }}/peers", section: p, section_has_values: [{option: k, values: [4, 5]}], option: k, value: 6}
      register: r_peer_own_key
    - ini_file: {path: "{{ out }}/peers", section: p, section_has_values: [{option: k, value: 1}], state: absent}
      register: r_peer_gone
    - ini_file: path={{ out }}/peers2 section=p option=v value=z
      register: r_peer_first
    - ini_file: path={{ out }}/unended section=a option=x value=1
      register: r_unended
    - ini_file: path={{ out }}/new/file section=a option=x value=1
      register: r_created
    - ini_file: path={{ out }}/new/top option=x value=1
      register: r_created_top
    - ini_file: path={{ out }}/new/absent section=a state=absent
      register: r_created_absent
    - ini_file: path={{ out }}/missing section=a option=x value=1 create=false
      register: r_not_created
    - ini_file: path={{ out }}/link section=a option=x value=1
      register: r_link
    - ini_file: path={{ out }}/followed section=a option=y value=1 follow=true
      register: r_followed
    - shell: |
        cd {{ out }}
        printf '[a]\n#x = 0\nx = 1\n;x = 2\n' > both && cp both both2 && cp both both3 && cp both both4
    - ini_file: path={{ out }}/both section=a option=x value=5
      register: r_both
    - ini_file: path={{ out }}/both2 section=a option=x value=1
      register: r_both_kept
    - ini_file: path={{ out }}/both3 section=a option=x value=5 allow_no_value=true
      register: r_both_no_value
    - ini_file: {path: "{{ out }}/both4", section: a, option: x, value: "", allow_no_value: true}
      register: r_both_empty
    - ini_file: path={{ out }}/both4 section=h allow_no_value=true
      register: r_header_only
    - ini_file: path={{ out }}/both4 section=h allow_no_value=true mode=0640
      register: r_header_again
    - template: {src: results.j2, dest: "{{ out }}/results"}
