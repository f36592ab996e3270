- hosts: all
  gather_facts: false
  become: true
  tasks:
    - command: sh -c 'echo "$(id -Gn), $(ulimit -Sn)"'
      become_user: lab-user
      register: before
    - user: { name: lab-user, groups: adm, append: true }
    - copy: { dest: /etc/security/limits.d/lab.conf, content: "lab-user soft nofile 777\n" }
    - command: sh -c 'echo "$(id -Gn), $(ulimit -Sn)"; ls -d "$PWD/."'
      become_user: lab-user
      register: after
    - debug:
        msg: Before {{ before.stdout }}. After {{ after.stdout_lines[0] }}.
