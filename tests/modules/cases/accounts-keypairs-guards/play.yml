- hosts: all
  gather_facts: false
  tasks:
    - name: Use a passphrase
      community.crypto.openssh_keypair: { path: "/srv/keys/{{ item }}", type: ed25519, passphrase: secret-1, comment: mine }
      loop: [locked, protected]

    - name: Ask for what cannot be
      community.crypto.openssh_keypair: "{{ item | combine({'path': '/srv/keys/' ~ item.path}) }}"
      ignore_errors: true
      loop:
        - { path: strict, regenerate: fail }
        - { path: broken }
        - { path: open, type: ed25519, regenerate: full_idempotence }
        - { path: locked, type: ed25519 }
        - { path: kept, type: ed25519, passphrase: secret-1 }
        - { path: small, size: 512 }
        - { path: no/folder }
