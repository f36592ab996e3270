# always, never, tagged, untagged and all, and the ways to write tags.
- hosts: localhost
  gather_facts: false
  vars: {computed: [a]}
  tasks:
    - {set_fact: {seen: "{{ seen | default('') }} plain"}}
    - {set_fact: {seen: "{{ seen | default('') }} commas"}, tags: "a, b"}
    - {set_fact: {seen: "{{ seen | default('') }} templated"}, tags: "{{ computed }}"}
    - {set_fact: {seen: "{{ seen | default('') }} never"}, tags: [never, rare]}
    - shell: echo "{{ run }} {{ seen | default('') }}" >> {{ out }}/{{ inventory_hostname }}
      tags: always
