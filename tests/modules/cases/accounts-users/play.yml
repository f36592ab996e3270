- hosts: all
  gather_facts: false
  tasks:
    - name: Add a system group
      group: { name: t-system, system: true, gid: 900 }
      register: group

    - name: Renumber a group
      group: { name: t-moves, gid: 2100 }
      register: renumbered

    - name: Share a number
      group: { name: t-twin, gid: 2001, non_unique: true }

    - name: Take a number that is in use
      group: { name: t-clash, gid: 2002 }
      ignore_errors: true
      register: clash

    - name: Remove a group
      group: { name: t-retired, state: absent }
      register: retired

    - name: Remove a primary group
      group: { name: t-edit, state: absent }
      ignore_errors: true
      register: primary

    - name: Add a user
      user:
        name: t-new
        uid: 3100
        groups: [t-b, t-system]
        comment: New User
        shell: /bin/bash
        password: $6$salt$new
        expires: 1900000000
        password_expire_max: 30
        umask: "077"
        generate_ssh_key: true
        ssh_key_type: ed25519
      ignore_errors: true
      register: added

    - name: Add a user named like a group
      user: { name: t-same, uid: 901, system: true, create_home: false }
      register: same

    - name: Add a user below a new folder
      user: { name: t-deep, uid_min: 5000, home: /srv/a/deep, group: t-b, password: "*", password_lock: true }

    - name: Add a user without a password
      user: { name: t-open, uid: 3101, password: "", create_home: false }

    - name: Add a user to a missing group
      user: { name: t-lost, groups: nope }
      ignore_errors: true
      register: lost

    - name: Add a user with a number in use
      user: { name: t-root, uid: 0 }
      ignore_errors: true
      register: root

    - name: Change a user
      user: { name: t-edit, uid: 3200, comment: Edited, shell: /bin/bash, groups: t-b, password: $6$salt$new }
      register: edited

    - name: Join a group
      user: { name: t-join, groups: "2002", append: true, group: t-same, password_expire_min: 2, password_expire_warn: 3 }
      register: joined

    - name: Leave all groups
      user: { name: t-alone, groups: "" }

    - name: Join a missing group
      user: { name: t-alone, groups: nope }
      ignore_errors: true
      register: missing

    - name: Append nothing
      user: { name: t-alone, append: true }
      ignore_errors: true
      register: nothing

    - name: Lock
      user: { name: t-lock, password_lock: true, password: $6$salt$old }

    - name: Unlock
      user: { name: t-unlock, password_lock: false, expires: -1 }

    - name: Keep a password
      user: { name: t-keep, password: $6$salt$new, update_password: on_create }
      register: kept

    - name: Make a missing home
      user: { name: t-homeless }

    - name: Move a home
      user: { name: t-mover, home: /srv/mover, move_home: true }

    - name: Make a key with a passphrase
      user: { name: t-keyed, generate_ssh_key: true, ssh_key_type: ed25519, ssh_key_comment: mine, ssh_key_passphrase: open sesame }
      register: keyed

    - name: Remove a user
      user: { name: t-gone, state: absent, remove: true }
      register: removed

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [group, renumbered, retired, added, same, root, edited, joined, kept, removed] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
          {% for result in [clash, primary, lost, missing, nothing] %}
          {{ result.msg | default('no message') | trim }}
          {% endfor %}
          {{ keyed.ssh_key_file }} {{ (keyed.ssh_public_key or 'no key').split() | last }}
      vars:
        shown: [changed, name, state, uid, gid, group, groups, home, shell, comment, system, append, create_home, move_home, password, force, remove, rc, ssh_key_file]
      delegate_to: localhost
      check_mode: false
