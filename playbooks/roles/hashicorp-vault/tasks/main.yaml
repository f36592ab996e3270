- name: Keep the policies
  ansible.builtin.include_tasks: keep.yaml
  loop: "{{ vault_policies | list }}"
  vars:
    vault_path: sys/policies/acl/{{ item }}
    vault_fields: {policy: "{{ vault_policies[item] }}"}

- name: Keep the JWT backend
  when: vault_jwt_config | length > 0
  block:
    - name: List the login backends
      community.hashi_vault.vault_read:
        path: sys/auth
      register: vault_backends

    - name: Mount the JWT backend
      community.hashi_vault.vault_write:
        path: sys/auth/{{ vault_jwt_mount }}
        data: {type: jwt}
      when: vault_jwt_mount ~ '/' not in vault_backends.data.data

    - name: Keep its configuration
      ansible.builtin.include_tasks: keep.yaml
      vars:
        vault_path: auth/{{ vault_jwt_mount }}/config
        vault_fields: "{{ vault_jwt_config_defaults | combine(vault_jwt_config) }}"
        vault_write_replaces: true

    - name: Keep its roles
      ansible.builtin.include_tasks: keep.yaml
      loop: "{{ vault_jwt_roles | list }}"
      vars:
        vault_path: auth/{{ vault_jwt_mount }}/role/{{ item }}
        vault_fields: "{{ vault_jwt_role_defaults | combine(vault_jwt_roles[item]) }}"
