- hosts: localhost
  gather_facts: false
  tasks:
    - {copy: {dest: "{{ out }}/{{ item.name }}", content: ""}, when: item.value, loop: [{name: one, value: 1}, {name: none, value: []}]}
    - {copy: {dest: "{{ out }}/empty", content: ""}, when: ""}
