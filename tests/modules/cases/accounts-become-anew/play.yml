- hosts: all
  gather_facts: false
  vars:
    ansible_pipelining: true
  tasks:
    - &look
      name: Look at the session
      shell: echo $(id -Gn) $(ulimit -n) $(umask)
      become: true
      become_user: lab-user
      changed_when: false
      check_mode: false
    - {name: A group, lineinfile: {path: /etc/group, line: "crew:x:4800:lab-user"}}
    - {<<: *look, register: with_group}
    - name: A limit
      copy: {content: "lab-user - nofile 777\n", dest: /etc/security/limits.d/lab.conf, mode: "0644"}
    - {<<: *look, register: with_limit}
    - name: A umask
      copy: {content: "Defaults>lab-user umask=0077\n", dest: /etc/sudoers.d/umask, mode: "0440"}
    - {<<: *look, register: with_umask}
    - name: Keep what was seen
      copy:
        content: "{{ 'crew' in with_group.stdout }} {{ '777' in with_limit.stdout }} {{ '0077' in with_umask.stdout }}\n"
        dest: /srv/seen
        mode: "0644"
