# What the lookups and modules give. results.json is Ansible's answer, from a new server.
- hosts: localhost
  gather_facts: false
  vars:
    login: {auth_method: approle, role_id: "{{ role.data.data.role_id }}", secret_id: "{{ secret.data.data.secret_id }}"}
  tasks:
    - name: Write a secret
      community.hashi_vault.vault_kv2_write: &first
        path: app/db
        data: {user: app-user, password: first-password, port: 5432, more: {list: [one-item, true]}}
        read_before_write: true
      register: created
    - name: Write it again
      community.hashi_vault.vault_kv2_write: *first
      register: same
    - name: Pretend to write
      community.hashi_vault.vault_kv2_write: {path: app/db, data: {password: never-written}}
      check_mode: true
      register: pretended
    - name: Write over the wrong version
      community.hashi_vault.vault_kv2_write: {path: app/db, data: {password: never-written}, cas: 7}
      ignore_errors: true
    - name: Read the first version
      set_fact: {early: "{{ lookup('community.hashi_vault.hashi_vault', 'secret/data/app/db:password') }}"}
    - name: Write over the right version
      community.hashi_vault.vault_kv2_write: {path: app/db, data: {user: app-user, password: second-password}, cas: 1}
      register: replaced
    - name: Write to no engine
      community.hashi_vault.vault_kv2_write: {engine_mount_point: nowhere, path: a, data: {b: never-written}}
      ignore_errors: true
    - name: Set up an older engine and logins
      community.hashi_vault.vault_write: {path: "{{ item.path }}", data: "{{ item.data }}"}
      register: written
      loop:
        - {path: sys/mounts/old, data: {type: kv}}
        - {path: old/plain, data: {value: lone-value, other: second-value}}
        - {path: old/pair, data: {one: first-value, two: second-value}}
        - {path: sys/policies/acl/reader, data: {policy: 'path "secret/data/app/*" { capabilities = ["read"] }'}}
        - {path: sys/auth/machines, data: {type: approle}}
        - {path: auth/machines/role/app, data: {token_policies: [reader]}}
        - {path: sys/auth/userpass, data: {type: userpass}}
        - {path: auth/userpass/users/ana, data: {password: ana-password, token_policies: [reader]}}
    - name: Pretend to write anything
      community.hashi_vault.vault_write: {path: old/never, data: {a: b}}
      check_mode: true
      register: unwritten
    - name: Read the role's id
      community.hashi_vault.vault_read: {path: auth/machines/role/app/role-id}
      register: role
    - name: Make a secret id
      community.hashi_vault.vault_write: {path: auth/machines/role/app/secret-id}
      register: secret
    - name: Wrap one
      community.hashi_vault.vault_write: {path: auth/machines/role/app/secret-id, wrap_ttl: 1m}
      register: wrapped
    - name: Read as the role
      community.hashi_vault.vault_read: {path: secret/data/app/db}
      module_defaults:
        group/community.hashi_vault.vault: "{{ login | combine({'mount_point': 'machines'}) }}"
      register: as_role
    - name: Read what cannot be read
      community.hashi_vault.vault_read: "{{ item }}"
      register: unread
      ignore_errors: true
      loop:
        - {path: old/never}
        - {path: old/plain, token: no-such-token}
        - {path: old/plain, auth_method: userpass, username: ana, password: ana-password}
    - name: Read without what a login needs
      community.hashi_vault.vault_read: {path: old/plain, auth_method: jwt}
      ignore_errors: true
    - name: Look up
      set_fact:
        found:
          latest: "{{ lookup('hashi_vault', 'secret=secret/data/app/db:password') }}"
          whole: "{{ lookup('community.hashi_vault.hashi_vault', 'secret/data/app/db') }}"
          data: "{{ lookup('community.hashi_vault.hashi_vault', 'secret/data/app/db:data', errors='ignore') }}"
          metadata: "{{ lookup('community.hashi_vault.hashi_vault', 'secret/data/app/db:metadata', errors='ignore') is none }}"
          lone: "{{ lookup('community.hashi_vault.hashi_vault', 'old/plain') }}"
          pair: "{{ lookup('community.hashi_vault.hashi_vault', 'old/pair') }}"
          empty_field: "{{ lookup('community.hashi_vault.hashi_vault', 'old/plain:') }}"
          as_values: "{{ query('community.hashi_vault.hashi_vault', 'old/pair return_format=values') }}"
          field_as_values: "{{ query('community.hashi_vault.hashi_vault', 'old/pair:one return_format=values') }}"
          raw: "{{ lookup('community.hashi_vault.hashi_vault', 'secret/data/app/db:user as=raw') | sort }}"
          several: "{{ query('community.hashi_vault.hashi_vault', 'old/pair:one', 'old/pair:two token=' ~ lookup('env', 'VAULT_TOKEN')) }}"
          term_wins: "{{ lookup('community.hashi_vault.hashi_vault', 'old/pair:one token=no-such-token', token=lookup('env', 'VAULT_TOKEN'), errors='ignore') }}"
          no_field: "{{ lookup('community.hashi_vault.hashi_vault', 'old/pair:three', errors='ignore') }}"
          no_secret: "{{ lookup('community.hashi_vault.hashi_vault', 'old/never', errors='ignore') }}"
          by_role: "{{ lookup('community.hashi_vault.hashi_vault', 'secret/data/app/db:user', mount_point='machines', **login) }}"
          beyond_role: "{{ lookup('community.hashi_vault.hashi_vault', 'old/pair:one', mount_point='machines', errors='ignore', **login) }}"
          kv2: "{{ lookup('community.hashi_vault.vault_kv2_get', 'app/db').secret }}"
          kv2_keys: "{{ lookup('community.hashi_vault.vault_kv2_get', 'app/db') | sort }}"
          kv2_data: "{{ lookup('community.hashi_vault.vault_kv2_get', 'app/db').data | sort }}"
          kv2_version: "{{ lookup('community.hashi_vault.vault_kv2_get', 'app/db', token_validate=true).metadata.version }}"
          kv2_older: "{{ lookup('community.hashi_vault.vault_kv2_get', 'app/db', version=1).secret }}"
          kv2_absent: "{{ lookup('community.hashi_vault.vault_kv2_get', 'app/db', version=9, errors='ignore') }}"
    - name: Look up with options from variables
      set_fact:
        as_user: "{{ lookup('community.hashi_vault.vault_kv2_get', 'app/db').secret.user }}"
        beyond_user: "{{ lookup('community.hashi_vault.hashi_vault', 'old/pair:one', errors='ignore') }}"
      vars:
        ansible_hashi_vault_auth_method: userpass
        ansible_hashi_vault_username: ana
        ansible_hashi_vault_password: ana-password
    - name: Write the results
      copy:
        dest: "{{ out }}/results.json"
        content: "{{ results | to_nice_json }}\n"
      vars:
        results:
          found: "{{ found | combine({'early': early, 'as_user': as_user, 'beyond_user': beyond_user}) }}"
          created: "{{ [created | sort, created.raw | sort, created.raw.data.version, replaced.raw.data.version] }}"
          same: "{{ [same | sort, same.changed] }}"
          pretended: "{{ pretended }}"
          written: "{{ written.results | map(attribute='data') | unique }}"
          unwritten: "{{ unwritten }}"
          secret: "{{ secret.data.data | sort }}"
          wrapped: "{{ [wrapped.data.data, wrapped.data.wrap_info.ttl] }}"
          as_role: "{{ [as_role | sort, as_role.data.data.data] }}"
          unread: "{{ unread.results | map(attribute='msg') }}"
