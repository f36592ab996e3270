- hosts: all
  gather_facts: false
  module_defaults:
    ansible.posix.synchronize: {use_ssh_args: true, archive: false, recursive: true, checksum: true}
  tasks:
    - name: Push a folder's contents, and delete the rest
      ansible.posix.synchronize: {src: site/, dest: /srv/site, delete: true, rsync_opts: ["--exclude=*.tmp"]}
    - name: Push the folder itself
      ansible.posix.synchronize: {src: site, dest: /srv/copy}
    - name: Paths in quotes
      ansible.posix.synchronize: {src: "'/srv/logs/app.log'", dest: "'/srv/quoted.log'"}
      delegate_to: "{{ inventory_hostname }}"
      ignore_errors: true
    - name: Link to a file that is there already
      ansible.posix.synchronize: {src: /srv/logs/app.log, dest: /srv/app.log, link_dest: /srv/logs}
      delegate_to: "{{ inventory_hostname }}"
    - name: Push quietly
      ansible.posix.synchronize: {src: site/, dest: /srv/quiet, rsync_opts: [--quiet, -qz]}
      # Ansible never sees a change then.
      changed_when: false
    - name: Pull a file
      ansible.posix.synchronize: {mode: pull, src: /srv/logs/app.log, dest: "{{ out }}/app.log"}
    - name: Fail on a missing source
      ansible.posix.synchronize: {mode: pull, src: /srv/absent, dest: "{{ out }}/absent"}
      ignore_errors: true
    - name: Fail on a bad mode
      ansible.posix.synchronize: {mode: sideways, src: site, dest: /srv/copy}
      ignore_errors: true
