- hosts: localhost
  connection: local
  gather_facts: false
  tasks:
    - {shell: echo first >>log; echo kept, register: first, notify: Restart}
    - {shell: '[ ! -e broken-{{ item }} ] && echo item {{ item }} >>log', loop: [1, 2, 3]}
    - shell: echo last {{ first.stdout }} {{ colour }} >>log
  handlers:
    - {name: Restart, shell: echo handler >>log}
