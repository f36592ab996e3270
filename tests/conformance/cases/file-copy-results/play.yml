# What `copy` and `template` return and refuse for one file, for real and in check mode.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir dir && echo old > old && echo one > same && ln -s same link && ln -s nowhere dangling
        echo run > run && chmod 750 run && ln -s dir dirlink && ln -s gone dangling2
    - copy: src=one dest={{ out }}/new
      register: r_new
    - copy: src=one dest={{ out }}/new
      register: r_again
    - copy: src=one dest={{ out }}/new mode=0600
      register: r_mode_only
    - copy: src=one dest={{ out }}/new mode=0640
      register: r_mode_only_check
      check_mode: true
    - copy: src=one dest={{ out }}/new
      register: r_again_check
      check_mode: true
    - copy: src=one dest={{ out }}/planned
      register: s_new_check
      check_mode: true
    - copy: src=one dest={{ out }}/old backup=true
      register: s_old_check
      check_mode: true
    - copy: src=one dest={{ out }}/old force=false mode=0600
      register: r_unforced
    - copy: src=one dest={{ out }}/unforced force=false
      register: r_unforced_new
    - copy: content=x dest={{ out }}/old force=false
      register: s_unforced_content
    - copy: src=one dest={{ out }}/dir
      register: r_into_folder
    - copy: src=one dest={{ out }}/dir
      register: r_into_folder_again
    - copy: src=one dest={{ out }}/dirlink
      register: s_into_linked_folder
    - copy: src=one dest={{ out }}/a/b/ directory_mode=0700 mode=0640
      register: r_into_new_folder
    - copy: src=one dest={{ out }}/no/parent
      register: s_no_parent
    - copy: src=one dest={{ out }}/no/parent
      register: s_no_parent_check
      check_mode: true
    - copy: src=one dest={{ out }}/link
      register: r_over_link
    - copy: src=one dest={{ out }}/dangling follow=true
      register: r_through_dangling
    - copy: src=one dest={{ out }}/dangling2 force=false
      register: r_unforced_dangling
    - copy: content=text dest={{ out }}/content
      register: r_content
    - copy: content=text dest={{ out }}/content
      register: r_content_again
    - copy: {content: "", dest: "{{ out }}/empty"}
      register: r_content_empty
    - copy: {content: {b: [1, true, null], a: é}, dest: "{{ out }}/mapping"}
      register: r_content_mapping
    - copy: {content: [1, a], dest: "{{ out }}/list"}
      register: r_content_list
    - copy: {content: true, dest: "{{ out }}/flag"}
      register: r_content_flag
    - copy: {content: null, dest: "{{ out }}/null"}
      register: r_content_null
    - copy: content=text dest={{ out }}/dir
      register: s_content_into_folder
    - copy: content=text dest={{ out }}/dir/
      register: r_content_into_slash
    - copy: content=text dest={{ out }}/content-preserve mode=preserve
      register: r_content_preserve
    - copy: content=text src=one dest={{ out }}/x
      register: r_both
    - copy: dest={{ out }}/x
      register: r_neither
    - copy: src=missing dest={{ out }}/x
      register: s_missing_source
    - copy: {src: one, dest: "{{ out }}/mode-empty", mode: ""}
      register: r_mode_empty
    - copy: src=one dest={{ out }}/symbolic mode=u+x,o-r
      register: r_symbolic
    - copy: src={{ out }}/run dest={{ out }}/preserved mode=preserve
      register: r_preserve
    - copy: src=one dest={{ out }}/x checksum=0000
      register: s_checksum_wrong
    - copy: src=one dest={{ out }}/summed checksum=c7059bb19433cc3cabaa6236c83d56668a843dd2
      register: r_checksum_right
    - copy: {src: one, dest: "{{ out }}/x", validate: "sh -c 'echo out; echo err >&2; exit 3' %s"}
      register: s_rejected
    - copy: src={{ out }}/run dest={{ out }}/remote remote_src=true
      register: r_remote
    - copy: src={{ out }}/run dest={{ out }}/remote remote_src=true
      register: r_remote_again
    - copy: src={{ out }}/run dest={{ out }}/planned remote_src=true
      register: r_remote_check
      check_mode: true
    - copy: src={{ out }}/run dest={{ out }}/remote remote_src=true
      register: r_remote_again_check
      check_mode: true
    - copy: src={{ out }}/run dest={{ out }}/remote remote_src=true mode=preserve
      register: r_remote_preserve
    - copy: src={{ out }}/run dest={{ out }}/old remote_src=true force=false
      register: r_remote_unforced
    - copy: src={{ out }}/run dest={{ out }}/dir remote_src=true
      register: r_remote_into_folder
    - copy: src={{ out }}/run dest={{ out }}/r/s/ remote_src=true
      register: r_remote_into_new
    - copy: src={{ out }}/missing dest={{ out }}/x remote_src=true
      register: r_remote_missing
    - copy: src={{ out }}/missing dest={{ out }}/x remote_src=true
      register: r_remote_missing_check
      check_mode: true
    - copy: content=text dest={{ out }}/remote-content remote_src=true
      register: r_remote_content
    - template: src=t.j2 dest={{ out }}/rendered
      register: r_template
    - template: src=t.j2 dest={{ out }}/rendered
      register: r_template_again
    - template: src=t.j2 dest={{ out }}/planned
      register: s_template_check
      check_mode: true
    - template: src=t.j2 dest={{ out }}/old force=false
      register: r_template_unforced
    - template: src=t.j2 dest={{ out }}/t/
      register: r_template_into_new
    - template: src={{ out }}/run dest={{ out }}/template-preserved mode=preserve
      register: r_template_preserve
    - template: src=missing dest={{ out }}/x
      register: s_template_missing
    - template: src=t.j2 dest={{ out }}/x state=present
      register: s_template_state
    - template: src=t.j2 dest={{ out }}/utf16 output_encoding=utf-16
      register: r_template_utf16
    - template: {src: results.j2, dest: "{{ out }}/results"}
      vars: {varying: [src]}
