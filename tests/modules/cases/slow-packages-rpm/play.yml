- hosts: all
  gather_facts: false
  module_defaults:
    ansible.builtin.dnf: { use_backend: dnf4 }
  tasks:
    - name: Install with a dependency
      dnf: { name: t-app }
      register: installed

    - name: Install by what a package provides
      dnf: { name: t-virtual }
      register: provided

    - name: Upgrade
      dnf: { name: t-old, state: latest }
      register: upgraded

    - name: Install a file
      dnf: { name: /srv/t-file-1.0-1.noarch.rpm, disable_gpg_check: true }

    - name: Remove
      dnf: { name: [t-gone, t-nope], state: absent }
      register: removed

    - name: Install an unknown package
      dnf: { name: t-nope }
      ignore_errors: true
      register: unknown

    - name: Add a repository
      yum_repository:
        name: new
        description: A new one
        baseurl: [file:///a, file:///b]
        gpgkey: file:///k
        exclude: [x, y]
        enabled: false
        ca_cert: /ca
        priority: 5
      register: repository

    - name: Remove a repository
      yum_repository: { name: one, file: pair, state: absent }

    - name: Add a repository without an address
      yum_repository: { name: bad, description: Bad }
      ignore_errors: true
      register: bad

    - name: Import a key
      rpm_key: { key: /srv/one.asc, fingerprint: 2323 D6C8 DF76 2E45 805C 00C0 EC43 18FE 0251 C84E }

    - name: Import the wrong key
      rpm_key: { key: /srv/one.asc, fingerprint: 0206ABC45018251255BB06E1BAF4321525236314 }
      ignore_errors: true

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [installed, unknown, repository] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
          {% for result in [provided, bad] %}
          {{ result.msg | default('no message') | trim }}
          {% endfor %}
          {{ installed.results | select('match', 'Installed|Removed') | sort }} {{ upgraded.results | sort }} {{ removed.results | select('match', 'Removed') | list }}
          {{ installed.msg }}; {{ unknown.msg }}
      vars:
        shown: [changed, rc, failures, repo, state]
      delegate_to: localhost
      check_mode: false
