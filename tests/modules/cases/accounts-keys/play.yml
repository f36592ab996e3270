- hosts: all
  gather_facts: false
  tasks:
    - name: Add a first key
      ansible.posix.authorized_key: { user: t-new, key: ssh-ed25519 AAAAnew }
      register: first

    - name: Find a key with its options in another order
      ansible.posix.authorized_key: { user: t-edit, key: 'command="a, b",no-pty ssh-rsa AAAAone one' }

    - name: Change a key's options and comment
      ansible.posix.authorized_key: { user: t-edit, key: ssh-rsa AAAAtwo, key_options: 'from="a,b"', comment: mine }

    - name: Remove a key
      ansible.posix.authorized_key: { user: t-edit, key: ssh-rsa AAAAthree other, state: absent }

    - name: Keep only the keys from a URL
      ansible.posix.authorized_key: { user: t-only, key: "file:///srv/keys", exclusive: true }

    - name: Use a shared folder
      ansible.posix.authorized_key: { user: t-new, key: ssh-rsa AAAAnew a, path: /srv/shared/t-new, manage_dir: false }

    - name: Add what is no key
      ansible.posix.authorized_key: { user: t-new, key: junk }
      ignore_errors: true
      register: junk

    - name: Look up a user
      getent: { database: passwd, key: daemon }
      register: daemon

    - name: Look up an entry of several lines
      getent: { database: ahosts, key: 127.0.0.1 }
      register: lines

    - name: Look up nobody
      getent: { database: group, key: nope, fail_key: false }
      register: nobody

    - name: Look in an unknown database
      getent: { database: nope }
      ignore_errors: true
      register: database

    - name: List the services
      service_facts:

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [first, daemon, lines, nobody] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
          {% for result in [junk, database] %}
          {{ result.msg | default('no message') | trim }}
          {% endfor %}
          {% for name in ['ssh', 'ssh.service', 'sshd.service', 't-idle.service', 'getty@.service', 'auditd.service', 'systemd-sysctl.service', 'sudo.service'] %}
          {{ ansible_facts.services[name] | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        shown: [changed, keyfile, ansible_facts]
      delegate_to: localhost
      check_mode: false
