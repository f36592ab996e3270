- ansible.utils.update_fact:
    updates: [{path: "{{ item }}", value: 2}]
  register: result
  ignore_errors: true
- set_fact:
    seen: "{{ seen | default([]) + [[item, result.failed, result.changed, result.tree | default('')]] }}"
