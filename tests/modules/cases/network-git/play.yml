- hosts: all
  gather_facts: false
  tasks:
    - name: Clone, update or refuse to
      git: "{{ {'repo': '/srv/origin'} | combine(item) }}"
      loop:
        - {dest: /srv/fresh}
        - {dest: /srv/tagged, version: v1}
        - {dest: /srv/at-1, version: main}
        - {dest: /srv/at-2}
        - {dest: /srv/none, repo: /srv/absent}
        - {dest: /srv/none, depth: deep}
      ignore_errors: true
