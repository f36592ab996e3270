- hosts: all
  gather_facts: false
  tasks:
    - name: Install a file and its dependency
      apt: { deb: /srv/loose/t-loose_2.0.deb }
      register: file

    - name: Install an older file
      apt: { deb: /srv/loose/t-loose_1.0.deb }
      ignore_errors: true
      register: older

    - name: Install a file from a URL
      apt: { deb: "http://127.0.0.1:8000/t-remote_1.0.deb", policy_rc_d: 101 }

    - name: Install a file that lacks a dependency
      apt: { deb: /srv/loose/t-needy_1.0.deb }
      ignore_errors: true
      register: needy

    - name: Install a file that conflicts
      apt: { deb: /srv/loose/t-rival_1.0.deb }
      ignore_errors: true
      register: rival

    - name: Remove by a wildcard that matches nothing
      apt: { name: t-nope*, state: absent }
      ignore_errors: true
      register: wild

    - name: Name an unknown manager
      package: { name: t-two, use: nope }
      ignore_errors: true
      register: manager

    - name: Remove what is unused
      apt: { autoremove: true, purge: true }

    - name: Upgrade everything
      apt: { upgrade: dist }

    - name: Find nothing more to upgrade
      apt: { name: "*", state: latest }

    - name: Delete stale downloads
      apt: { autoclean: true }

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [file] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
          {% for result in [older, needy, rival, wild, manager] %}
          {{ result.msg | default('no message') | trim }}
          {% endfor %}
      vars:
        shown: [changed, rc]
      delegate_to: localhost
      check_mode: false
