- hosts: all
  gather_facts: false
  vars:
    url: http://127.0.0.1:8200
  tasks:
    - name: Write a secret
      community.hashi_vault.vault_kv2_write:
        {url: "{{ url }}", token: lab-token, path: app, data: {word: new}, read_before_write: true}
    - name: Read another
      community.hashi_vault.vault_read: {url: "{{ url }}", token: lab-token, path: secret/data/db}
      register: read
      failed_when: read.data.data.data.word != "old"
    - name: Read with a wrong token
      community.hashi_vault.vault_read: {url: "{{ url }}", token: wrong-token, path: secret/data/db}
      ignore_errors: true
