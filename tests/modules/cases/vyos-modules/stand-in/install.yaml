- name: Make the host a stand-in for VyOS
  hosts: all
  gather_facts: false
  check_mode: false
  vars: {ansible_connection: ssh, ansible_user: root}
  tasks:
    - name: Install the stand-in
      ansible.builtin.copy: {src: "{{ item.src }}", dest: "{{ item.dest }}", mode: "755"}
      changed_when: false
      loop:
        - {src: cli.sh, dest: /bin/cli-shell-api}
        - {src: schema, dest: /opt/vyatta/schema}
        - {src: script-template.sh, dest: /opt/vyatta/etc/functions/script-template}
        - {src: profile.sh, dest: /home/lab-admin/.bash_profile}
