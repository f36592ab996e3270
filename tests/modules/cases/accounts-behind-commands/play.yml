- hosts: all
  gather_facts: false
  tasks:
    - {name: Look, getent: {database: passwd}}
    - when: "'busy' in ansible_facts.getent_passwd"
      block:
        - {name: Work as an account, command: "true", become: true, become_user: busy}
        - {name: Rename it, command: usermod --login renamed busy}
    - {name: Before, command: id -Gn, become: true, become_user: joiner}
    - {name: Join, command: usermod -aG joined joiner}
    - {name: After, command: id -Gn, become: true, become_user: joiner, register: after}
    - {name: A user of digits, user: {name: "204818", group: joined}}
    - {name: A group of digits, group: {name: "305305"}, ignore_errors: true}
    - name: A unit by its path
      systemd_service: {name: /opt/outside.service, enabled: true}
      # Ansible reports a change on every run.
      changed_when: false
    - name: A key in a file of its own
      ansible.posix.authorized_key:
        user: joiner
        path: /home/joiner/keys
        manage_dir: false
        key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEsJk7zQ2UtHDhkxGuX0S1kXDNoBzCkT2v0u7h5r8x1A
      register: added
    - name: Keep what was learnt
      copy:
        content: "{{ after.stdout | default('') }} {{ added.owner | default('') }} {{ added.mode | default('') }}\n"
        dest: /srv/seen
        mode: "0644"
