# Sorts the failures in modules_output into modules_failures, and modules_waived for the modules that the host may lack.
- name: Note which modules do not build
  ansible.builtin.set_fact:
    modules_failures: "{{ modules_all | reject('in', modules_optional) | list }}"
    modules_waived: "{{ modules_optional }}"
  vars:
    modules_all: "{{ modules_output | select('match', 'fails: ') | map('regex_replace', '^fails: ', '') | list }}"
    modules_optional: >-
      {%- set found = [] -%}
      {%- for line in modules_all if line.split('/')[0] is search(pve_optional_dkms_modules | default('') or '^$') -%}
      {%-   set _ = found.append(line) -%}
      {%- endfor -%}
      {{ found }}
