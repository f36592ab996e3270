- hosts: localhost
  gather_facts: false
  vars:
    env: {type: auth, control: required, module_path: pam_env.so}
    unix: {type: auth, control: "[success=1 default=ignore]", module_path: pam_unix.so}
    motd: {type: session, control: optional, module_path: pam_motd.so}
    new: {new_type: auth, new_control: requisite, new_module_path: pam_deny.so}
    edits:
      absent: [motd, {state: absent}]
      unmatched: [motd, {control: required, state: absent}]
      control: [unix, {new_control: "[success=2 default=bad]"}]
      replaced: [env, {new_type: account, new_module_path: pam_x.so, module_arguments: "a=1 b"}]
      emptied: [env, {module_arguments: ""}]
      same: [env, {new_control: required}]
      before: [motd, {type: -session, module_path: pam_systemd.so, state: before, module_arguments: [x, "y=1"]}, new]
      after: [motd, {state: after}, new]
      more: [env, {state: args_present, module_arguments: "readenv=0 debug extra"}]
      fewer: [unix, {state: args_absent, module_arguments: nullok}]
      dashed: [motd, {type: -session, module_path: pam_systemd.so, state: args_present, module_arguments: debug}]
      incomplete: [env, {state: before}]
      invalid: [env, {new_control: sometimes}]
      bracketed: [env, {state: args_present, module_arguments: "[a=b]"}]
  tasks:
    - shell: for name in {{ edits | join(" ") }}; do install -m 640 files/service {{ out }}/$name; done

    - name: Edit each, and some again
      community.general.pamd: >-
        {{ lookup('vars', edit[0]) | combine(edit[1], new if edit | length > 2 else {}, {'name': item, 'path': out}) }}
      vars:
        edit: "{{ edits[item] }}"
      loop: "{{ edits | list + ['absent', 'before', 'after', 'more', 'replaced'] }}"
      register: edited
      ignore_errors: true

    - community.general.pamd: "{{ env | combine({'name': 'missing', 'path': out}) }}"
      ignore_errors: true

    - name: Take the time out of the note that an edit leaves
      shell: sed -i 's/^\(# Updated by Ansible - \)[0-9-]*T[0-9:.]*$/\1TIME/' {{ out }}/*

    - copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in edited.results %}
          {{ result.item }} {{ result is changed }} {{ result is failed }} {{ result.change_count | default('') }}
          {% endfor %}
