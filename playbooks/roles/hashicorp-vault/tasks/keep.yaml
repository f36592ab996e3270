# Makes `vault_path` have `vault_fields`. vault_write always reports a change, so it runs only if they differ.
- name: Read {{ vault_path }}
  community.hashi_vault.vault_read:
    path: "{{ vault_path }}"
  register: vault_before
  failed_when: vault_before.data is undefined and "doesn't seem to exist" not in vault_before.msg | default('')

- name: Mend what differs
  when: vault_differing | length > 0
  vars:
    vault_found: "{{ vault_before.data.data | default({}) }}"
  block:
    - name: See that no secret would be erased
      ansible.builtin.assert:
        that: vault_endangered | length == 0
        fail_msg: >-
          {{ vault_path }} differs in {{ vault_differing | join(', ') }}. A write would erase the secrets in
          {{ vault_endangered | join(' and ') }}, which Vault does not give back. Name that in vault_jwt_config.
        quiet: true
      when: vault_write_replaces

    - name: Write {{ vault_path }}
      community.hashi_vault.vault_write:
        path: "{{ vault_path }}"
        data: "{{ vault_whole if vault_write_replaces else vault_fields }}"
      register: vault_written

- name: See that Vault has kept what was written
  when: vault_written is changed and not ansible_check_mode
  block:
    - name: Read back {{ vault_path }}
      community.hashi_vault.vault_read:
        path: "{{ vault_path }}"
      register: vault_after

    - name: Compare {{ vault_path }}
      ansible.builtin.assert:
        that: vault_differing | length == 0
        fail_msg: >-
          Vault gives back {{ vault_differing | join(', ') }} in another form, so every run would write again.
          Write it as `vault read {{ vault_path }}` shows it, with times in seconds.
        quiet: true
      vars:
        vault_found: "{{ vault_after.data.data }}"
