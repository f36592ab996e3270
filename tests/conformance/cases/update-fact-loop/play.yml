- hosts: all
  gather_facts: false
  vars:
    settings: {a: 1, b: 1}
  tasks:
    - ansible.utils.update_fact:
        updates: [{path: "settings.{{ item }}", value: 2}]
      loop: [a, b]
      register: updated
    - copy:
        dest: "{{ out }}/result"
        content: "{{ (updated.results | last).settings | to_json }} {{ settings | to_json }}\n"
