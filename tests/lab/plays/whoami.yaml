- hosts: all
  gather_facts: false
  tasks:
    - command: "{{ question | default('id -un') }}"
      register: answer
    - debug:
        msg: I am {{ answer.stdout }}
