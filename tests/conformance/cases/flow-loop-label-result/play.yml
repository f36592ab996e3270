# A label may read the item's own result, even though a skipped item has none of that shape.
- hosts: all
  gather_facts: false
  tasks:
    - debug: {msg: "number {{ item }}"}
      loop: [1, 2, 3]
      when: item != 2
      register: said
      loop_control: {label: "{{ said.msg }}"}
    - copy:
        dest: "{{ out }}/results"
        content: "{{ said.results | map(attribute='msg', default='none') | list }}\n"
