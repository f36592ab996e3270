# What `lineinfile` returns and refuses, and how its patterns rank.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir dir && printf 'a=1\r\nb=2\r\n' > crlf && : > empty
        for name in main first exact refs search absent before after anchored blank; do printf 'a=1\nb=2\na=3\nc=4\n' > $name; done
    - lineinfile: path={{ out }}/main line=d=5
      register: r_added
    - lineinfile: path={{ out }}/main line=d=5
      register: r_again
    - lineinfile: path={{ out }}/main line=a=9 regexp=^a=
      register: r_replaced
    - lineinfile: path={{ out }}/main line=d=5 mode=0600
      register: r_mode_only
    - lineinfile: path={{ out }}/main line=e=6 mode=0640
      register: r_both
    - lineinfile: path={{ out }}/main line=f=7 mode=0600 backup=true
      register: r_both_check
      check_mode: true
    - lineinfile: path={{ out }}/first line=a=9 regexp=^a= firstmatch=true
      register: r_first
    - lineinfile: path={{ out }}/exact line=b=2 regexp=^z
      register: r_exact_elsewhere
    - lineinfile: path={{ out }}/exact line=b=2 regexp=^c
      register: r_exact_and_match
    - lineinfile: {path: "{{ out }}/refs", regexp: '^(b)=(?P<n>\d)', line: '\1=\g<n>0\t.', backrefs: true}
      register: r_refs
    - lineinfile: {path: "{{ out }}/refs", regexp: '^(z)', line: '\1', backrefs: true}
      register: r_refs_unmatched
    - lineinfile: {path: "{{ out }}/refs", regexp: '^(c)', line: '\2', backrefs: true}
      register: s_refs_bad_group
    - lineinfile: path={{ out }}/refs line=x backrefs=true
      register: r_refs_no_regexp
    - lineinfile: path={{ out }}/refs-new line=x regexp=x backrefs=true create=true
      register: r_refs_create
    - lineinfile: path={{ out }}/search line=found search_string==
      register: r_search
    - lineinfile: {path: "{{ out }}/search", line: last, search_string: ""}
      register: r_search_empty
    - lineinfile: {path: "{{ out }}/search", line: very last, regexp: ""}
      register: r_regexp_empty
    - lineinfile: path={{ out }}/absent regexp=^a state=absent
      register: r_removed
    - lineinfile: path={{ out }}/absent line=b=2 state=absent
      register: r_removed_line
    - lineinfile: path={{ out }}/absent search_string=zzz state=absent
      register: r_removed_none
    - lineinfile: path={{ out }}/absent line=zzz state=absent mode=0600
      register: r_removed_mode
    - lineinfile: path={{ out }}/missing line=x state=absent
      register: r_removed_missing
    - lineinfile: path={{ out }}/absent state=absent
      register: r_removed_what
    - lineinfile: path={{ out }}/before line=new insertbefore=^a regexp=^z
      register: r_before
    - lineinfile: path={{ out }}/before line=newer insertbefore=^a firstmatch=true
      register: r_before_first
    - lineinfile: path={{ out }}/before line=eof insertbefore=EOF
      register: r_before_eof
    - lineinfile: path={{ out }}/after line=bof insertafter=BOF
      register: r_after_bof
    - lineinfile: path={{ out }}/after line=end insertafter=^c
      register: r_after_last
    - lineinfile: {path: "{{ out }}/after", line: "blank anchor", insertafter: ""}
      register: r_after_empty
    - lineinfile: {path: "{{ out }}/after", line: "blank before", insertbefore: ""}
      register: r_before_empty
    - lineinfile: path={{ out }}/anchored line=c=4 insertbefore=^b
      register: r_anchored_exact
    - lineinfile: path={{ out }}/anchored line=b=9 regexp=^b insertafter=^c
      register: r_anchored_regexp
    - lineinfile: {path: "{{ out }}/blank", line: ""}
      register: r_blank
    - lineinfile: {path: "{{ out }}/blank", line: ""}
      register: r_blank_again
    - lineinfile: {path: "{{ out }}/blank", line: "x\ny"}
      register: r_two_lines
    - lineinfile: {path: "{{ out }}/blank", line: "x\ny"}
      register: r_two_lines_again
    - lineinfile: {path: "{{ out }}/empty", line: 12, insertafter: x}
      register: r_number
    - lineinfile: path={{ out }}/crlf line=a=1
      register: r_crlf_present
    - lineinfile: path={{ out }}/missing line=x
      register: r_missing
    - lineinfile: path={{ out }}/missing line=x
      register: r_missing_check
      check_mode: true
    - lineinfile: path={{ out }}/new/file line=x create=true mode=0600
      register: r_create_check
      check_mode: true
    - lineinfile: path={{ out }}/made/file line=x create=true
      register: r_create
    - lineinfile: path={{ out }}/made/other line=x create=true mode=0644
      register: r_create_mode
    - lineinfile: path={{ out }}/dir line=x
      register: r_folder
    - lineinfile: path={{ out }}/main regexp=x
      register: r_no_line
    - lineinfile: path={{ out }}/main line=x regexp=(
      register: s_bad_regexp
    - lineinfile: path={{ out }}/main line=x insertafter=a insertbefore=b
      register: r_both_anchors
    - shell: |
        cd {{ out }}
        printf 'a\nb\nx\na\n' > far && printf 'a=1\nb=2\n' > dup
    - lineinfile: path={{ out }}/far line=x insertafter=^a firstmatch=true
      register: r_first_far
    - lineinfile: path={{ out }}/far line=x insertafter=^a firstmatch=true
      register: r_first_far_again
    - lineinfile: path={{ out }}/far line=b insertbefore=^x firstmatch=true
      register: r_first_before
    - lineinfile: path={{ out }}/far line=b insertbefore=^x firstmatch=true
      register: r_first_before_again
    - lineinfile: path={{ out }}/dup line=a=2 regexp=^a insertbefore=^b
      register: r_matched_before
    - template: {src: results.j2, dest: "{{ out }}/results"}
