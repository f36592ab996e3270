# What a result has of warnings and deprecations.
- hosts: localhost
  gather_facts: false
  vars: {dropped: "{{ omit }}"}
  tasks:
    - {debug: {var: absent}, register: undefined}
    - {debug: {var: dropped}, register: omitted}
    - {debug: {}, when: "{{ true }}", register: braced}
    - {debug: {}, when: "{{ true }}", register: muted, vars: {ansible_deprecation_warnings: false}}
    - {debug: {}, failed_when: "_task.result.warnings != [] or _task.result.deprecations != []", register: quiet}
    - {debug: {}, loop: [1], when: false, loop_control: {label: "{{ absent }}"}, register: unlabelled}
    - {fail: {}, changed_when: 1 / 0 > 1, ignore_errors: true, register: unjudged}
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ undefined.absent }} {{ undefined.warnings | length }}
          {{ omitted.dropped }} {{ omitted.warnings | length }}
          {{ braced.deprecations | community.general.remove_keys(target='msg') }}
          {{ muted | sort }} {{ quiet | sort }}
          {{ unlabelled.results[0].warnings | length }}
          {{ unjudged | sort }}
