- hosts: all
  gather_facts: false
  tasks:
    - command: sh -c 'echo "$(id -un) through $(cat /proc/$PPID/comm)"'
      register: answer
    - debug:
        msg: I am {{ answer.stdout }}.
