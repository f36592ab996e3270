# What `file` returns and refuses for files and folders, for real and in check mode.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: |
        cd {{ out }}
        mkdir dir full && echo x > full/x && echo one > one && echo two > two && ln two twin
        ln -s one link && ln -s dir dirlink && ln -s nowhere dangling && echo t > timed && echo s > suid
    - file: path={{ out }}/one
      register: r_query_file
    - file: path={{ out }}/dir
      register: r_query_folder
    - file: path={{ out }}/link
      register: r_query_link
    - file: path={{ out }}/dangling
      register: r_query_dangling
    - file: path={{ out }}/twin
      register: r_query_hard
    - file: path={{ out }}/missing
      register: r_query_missing
    - file: path={{ out }}/dir state=file
      register: r_file_is_folder
    - file: path={{ out }}/link state=file
      register: r_file_is_link
    - file: path={{ out }}/link state=file follow=false
      register: r_file_is_link_itself
    - file: path={{ out }}/twin state=file
      register: r_file_is_hard
    - file: path={{ out }}/one mode=0600
      register: r_mode_check
      check_mode: true
    - file: path={{ out }}/link mode=0640
      register: r_mode_through_link
    - file: path={{ out }}/link mode=0600 follow=false
      register: r_mode_of_link
    - file: path={{ out }}/one mode=u=q
      register: r_mode_malformed
    - file: {path: "{{ out }}/one", mode: ""}
      register: r_mode_empty
    - file: path={{ out }}/one mode=preserve
      register: r_mode_preserve
    - file: path={{ out }}/suid mode=u+xs,o+t
      register: r_mode_special
    - file: path={{ out }}/suid mode=u=rw
      register: r_mode_assign_clears
    - file: {path: "{{ out }}/one", owner: "", group: ""}
      register: r_owner_empty
    - file: path={{ out }}/one owner=no-such-user
      register: r_owner_unknown
    - file: path={{ out }}/one owner=no-such-user
      register: r_owner_unknown_check
      check_mode: true
    - file: path={{ out }}/one group=no-such-group
      register: r_group_unknown
    - file: path={{ out }}/a/b/ state=directory mode=0750
      register: r_folder_new
    - file: path={{ out }}/a/b/ state=directory mode=0750
      register: r_folder_again
    - file: path={{ out }}/c/d state=directory
      register: r_folder_check
      check_mode: true
    - file: path={{ out }}/one state=directory
      register: r_folder_is_file
    - file: path={{ out }}/one/x state=directory
      register: s_folder_below_file
    - file: path={{ out }}/dirlink state=directory mode=0700
      register: r_folder_is_link
    - file: path={{ out }}/dirlink state=directory follow=false
      register: r_folder_is_link_itself
    - file: path={{ out }}/dangling state=directory
      register: r_folder_is_dangling
    - file: path={{ out }}/one recurse=true
      register: r_recurse_file
    - file: path={{ out }}/implied recurse=true
      register: r_recurse_missing
    - file: path={{ out }}/one src={{ out }}/two state=file
      register: r_source_without_link
    - file: path={{ out }}/made src={{ out }}/two
      register: r_source_without_state
    - file: path={{ out }}/touched state=touch mode=u=rw,go=
      register: r_touch_new
    - file: path={{ out }}/untouched state=touch
      register: r_touch_check
      check_mode: true
    - file: path={{ out }}/one state=touch
      register: r_touch_old_check
      check_mode: true
    - file: path={{ out }}/link state=touch
      register: r_touch_link
    - file: path={{ out }}/no/parent state=touch
      register: s_touch_no_parent
    - file: path={{ out }}/one state=touch access_time=preserve modification_time=preserve
      register: r_touch_preserve
    - file: path={{ out }}/timed modification_time=200102030405.06 access_time=200203040506.07
      register: r_times_set
    - file: path={{ out }}/timed modification_time=200102030405.06 access_time=200203040506.07
      register: r_times_again
    - file: path={{ out }}/timed modification_time=2003-04-05 modification_time_format=%Y-%m-%d
      register: r_times_format
    - file: path={{ out }}/timed modification_time=yesterday
      register: r_times_malformed
    - file: path={{ out }}/one access_time=now
      register: r_times_now
    - shell: |
        cd {{ out }}
        date -r timed +%F.%T > timed.seen
    - file: path={{ out }}/full state=absent
      register: r_absent_check
      check_mode: true
    - file: path={{ out }}/full state=absent
      register: r_absent_folder
    - file: path={{ out }}/full state=absent
      register: r_absent_again
    - file: {path: "", state: absent}
      register: r_absent_empty
    - template: {src: results.j2, dest: "{{ out }}/results"}
