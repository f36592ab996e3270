- hosts: all
  gather_facts: false
  tasks:
    - name: Add to the usual file
      known_hosts: { host: "[New]:22", key: "[new]:22 ssh-ed25519 AAAAone\n[new]:22 ssh-rsa AAAAtwo" }
      register: usual

    - name: Add, replace and remove keys
      known_hosts: "{{ {'path': '/srv/known'} | combine(item) }}"
      register: edits
      loop:
        - { name: same, key: "same,10.0.0.1 ssh-ed25519 AAAAone another note" }
        - { name: rekeyed, key: rekeyed ssh-ed25519 AAAAtwo }
        - { name: hidden, key: hidden ssh-ed25519 AAAAone, hash_host: true }
        - { name: exposed, key: exposed ssh-ed25519 AAAAone note, hash_host: true }
        - { name: a.lan, key: "@cert-authority *.lan ssh-ed25519 AAAAca" }
        - { name: dropped, key: dropped ssh-rsa AAAAone, state: absent }
        - { name: hidden, path: /srv/hashed, state: absent }

    - name: Give bad arguments
      known_hosts: "{{ item }}"
      ignore_errors: true
      loop:
        - { name: a }
        - { name: a, key: b ssh-ed25519 AAAAone }
        - { name: "a,b", key: "a,b ssh-ed25519 AAAAone" }

    # In check mode Ansible returns nothing but `changed`.
    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [usual] + edits.results if not ansible_check_mode %}
          {{ [result.name, result.key, result.path, result.hash_host, result.state, result.mode, result.size] | to_json }}
          {% endfor %}
      delegate_to: localhost
      check_mode: false
