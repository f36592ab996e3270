# Several hosts use one secret, each several times.
- hosts: all
  connection: local
  gather_facts: false
  vars:
    password: "{{ lookup('community.hashi_vault.vault_kv2_get', 'app/db').secret.password }}"
  tasks:
    - name: Write it
      ansible.builtin.copy:
        dest: "{{ out }}/{{ inventory_hostname }}"
        content: "password={{ password }}\n"
        mode: "600"
    - name: Show it
      ansible.builtin.debug:
        msg: "{{ password }} and {{ lookup('community.hashi_vault.hashi_vault', 'secret/data/app/db:password') }}"
    - name: Read it with a module
      community.hashi_vault.vault_read: {path: secret/data/app/other}
      when: with_module is defined
