- hosts: all
  gather_facts: false
  tasks:
    - name: Remove a line, and its file with it
      apt_repository: { repo: "deb  [trusted=yes] copy:/srv/repo ./", state: absent, update_cache: false }
      register: removed

    - name: Enable a line
      apt_repository: { repo: "deb-src [trusted=yes] copy:/srv/repo ./", update_cache: false }

    - name: Add a line and update
      apt_repository: { repo: "deb [trusted=yes] copy:/srv/repo/ ./ # new", mode: "0640" }
      register: added

    - name: Add a line that does not work
      apt_repository: { repo: "deb copy:/srv/nope ./", update_cache_retries: 1, update_cache_retry_max_delay: 1 }
      ignore_errors: true

    - name: Add nonsense
      apt_repository: { repo: nonsense }
      ignore_errors: true
      register: nonsense

    - name: Add a key
      apt_key: { url: "http://127.0.0.1:8000/one.asc" }
      register: key

    - name: Remove a key
      apt_key: { id: "0xBAF4321525236314", state: absent }

    - name: Write a source with its key
      deb822_repository:
        name: New One
        uris: [http://a.test, http://b.test]
        suites: stable
        components: [main, extra]
        enabled: false
        signed_by: http://127.0.0.1:8000/one.asc
      register: source

    - name: Write a source that has its former name
      deb822_repository: { name: Old_Name, uris: http://a.test, suites: ./, enabled: false, signed_by: "A\n\n b\n" }
      register: former

    - name: Remove a source
      deb822_repository: { name: gone, state: absent }

    - name: Answer with several choices
      debconf: { name: t, question: t/many, vtype: multiselect, value: "b, a", unseen: true }
      register: answer

    - name: Answer with a password
      debconf: { name: t, question: t/secret, vtype: password, value: sesame }

    - name: Hold a package
      dpkg_selections: { name: bash, selection: hold }
      register: held

    - name: Hold an unknown package
      dpkg_selections: { name: nope, selection: hold }
      ignore_errors: true
      register: unknown

    - name: List the packages
      package_facts:

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [removed, added, key, source, former, answer] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
          {% for result in [nonsense, unknown] %}
          {{ result.msg | default('no message') | trim }}
          {% endfor %}
          {{ held.before }} {{ held.after }}
          {{ ansible_facts.packages.dash[0] | dict2items | rejectattr('key', 'in', ['version', 'arch']) | items2dict | to_json(sort_keys=true) }}
      vars:
        shown: [changed, sources_added, sources_removed, dest, key_filename, repo, fp, short_id, current, previous]
      delegate_to: localhost
      check_mode: false
