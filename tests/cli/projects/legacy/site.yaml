- hosts: all
  tasks:
    - command: "true"
      args: {warn: false}
    - debug: {msg: "{{ result | changed }}"}
