- hosts: all
  gather_facts: false
  tasks:
    - name: Make, keep and remove keys
      community.crypto.openssh_keypair: "{{ item | combine({'path': '/srv/keys/' ~ item.path}) }}"
      register: good
      loop:
        - { path: "-new $(key)", size: 1024, comment: a comment }
        - { path: owned, type: ecdsa, owner: daemon, group: adm, mode: g+r }
        - { path: kept, type: ed25519, size: 999, group: adm }
        - { path: renamed, type: ed25519, comment: new name }
        - { path: stale, type: ed25519 }
        - { path: retyped, type: ecdsa }
        - { path: reformed, type: ecdsa, private_key_format: pkcs8, backend: cryptography }
        - { path: never, type: ecdsa, regenerate: never }
        - { path: forced, type: ed25519, force: true }
        - { path: mended, type: ed25519, regenerate: full_idempotence }
        - { path: gone, state: absent }

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in good.results %}
          {{ [result.filename, result.type, result.size, result.comment, result.fingerprint[:7], result.public_key[:24]] | to_json }}
          {% endfor %}
      delegate_to: localhost
      check_mode: false
