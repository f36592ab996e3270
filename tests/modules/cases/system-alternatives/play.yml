- hosts: all
  gather_facts: false
  tasks:
    - name: Manage alternatives
      community.general.alternatives: "{{ item }}"
      register: alternatives
      ignore_errors: true
      loop:
        - { name: t-new, path: /srv/alt/a, link: /srv/alt/new, slaves: [{ name: t-new.1, link: /srv/alt/new.1, path: /srv/alt/a.1 }] }
        - { name: t-picked, path: /srv/alt/a }
        - { name: t-ranked, path: /srv/alt/a, link: /srv/alt/ranked, priority: 30, state: present }
        - { name: t-free, path: /srv/alt/a, state: auto }
        - { name: t-gone, path: /srv/alt/a, state: absent }
        - { name: t-picked, path: /srv/alt/nothing }

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {{ alternatives.results | map(attribute='msg') | to_json }}
      delegate_to: localhost
      check_mode: false
