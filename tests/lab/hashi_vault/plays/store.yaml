- hosts: localhost
  gather_facts: false
  tasks:
    - name: Keep a secret
      community.hashi_vault.vault_kv2_write:
        path: app/db
        data: {password: "{{ lookup('env', 'PASSWORD') }}", port: 5432, since: 2024-01-31}
        read_before_write: true
