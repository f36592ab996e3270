- hosts: all
  gather_facts: false
  tasks:
    - name: Finish a half-installed package
      apt: { name: t-half }

    - name: Update old lists
      apt: { cache_valid_time: 3600 }
      register: aged

    - name: Update, and find nothing to install
      apt: { name: [t-kept, "t-two:all", t-held], update_cache: true }
      register: updated

    - name: Install with what is recommended
      apt: { pkg: "t-app, t-pinned=1.5", install_recommends: true }
      register: installed

    - name: Follow a version with a wildcard
      apt: { name: t-open=1.* }

    - name: Reach a least version
      apt: { name: [t-least>=1.2, t-two>=0.5] }

    - name: Upgrade only what is there
      apt: { name: [t-latest, t-impl-b], state: latest, only_upgrade: true }

    - name: Downgrade without leave
      apt: { name: t-older=1.5 }
      ignore_errors: true
      register: refused

    - name: Upgrade a held package without leave
      apt: { name: t-held, state: latest }
      ignore_errors: true

    - name: Install by wildcard
      package: { name: t-wild-*, state: present }

    - name: Install a virtual package
      apt: { name: t-virtual }

    - name: Install a virtual package with two providers
      apt: { name: t-shared }
      ignore_errors: true

    - name: Install without starting services
      apt: { name: t-quiet, policy_rc_d: 101 }

    - name: Install what a build needs
      apt: { name: t-app, state: build-dep }

    - name: Remove
      package: { name: [t-gone, t-nope, t-two=9], state: absent, use: apt }
      register: removed

    - name: Purge
      apt: { name: [t-purged, t-left], state: absent, purge: true }

    - name: Install for an unknown architecture
      apt: { name: "t-two:i386" }
      ignore_errors: true
      register: foreign

    - name: Install an unknown version
      apt: { name: t-two=3 }
      ignore_errors: true
      register: version

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [aged, updated, installed, refused, removed] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
          {% for result in [foreign, version] %}
          {{ result.msg | default('no message') | trim }}
          {% endfor %}
      vars:
        shown: [changed, cache_updated, rc]
      delegate_to: localhost
      check_mode: false
