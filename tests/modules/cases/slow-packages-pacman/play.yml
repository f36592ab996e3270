- hosts: all
  gather_facts: false
  tasks:
    - name: Install with a dependency
      community.general.pacman: { name: t-app }
      register: installed

    - name: Upgrade one
      community.general.pacman: { name: t-old, state: latest, reason: dependency, reason_for: all }
      register: one

    - name: Install a file
      community.general.pacman: { name: /srv/repo/t-file-1.0-1-any.pkg.tar }
      register: file

    - name: Remove
      community.general.pacman: { name: [t-gone, t-nope], state: absent }
      register: removed

    - name: Install an unknown package
      community.general.pacman: { name: t-nope }
      ignore_errors: true

    - name: Upgrade all
      community.general.pacman: { upgrade: true }
      register: all

    - name: Update the lists
      community.general.pacman: { update_cache: true }
      register: updated

    - name: List the packages
      package_facts: { manager: pacman }

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [installed, one, file, removed, updated] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
          {{ all.packages | default(['no list']) | sort }}
          {{ ansible_facts.packages['t-old'] | to_json(sort_keys=true) }}
      vars:
        shown: [changed, packages, cache_updated]
      delegate_to: localhost
      check_mode: false
