- hosts: all
  gather_facts: false
  tasks:
    - name: A rewritten file keeps its label, and a new one gets the policy's
      copy: { dest: "{{ item }}", content: "# new\n", mode: "0644" }
      loop: [/srv/www/copied, /etc/exports]

    - name: So does an edited one
      lineinfile: { path: /srv/www/edited, line: new }

    - name: A new file with a label
      copy: { dest: /srv/www/labelled, content: "new\n", mode: "0644", seuser: system_u, setype: etc_t }

    - name: Set labels
      file: "{{ item }}"
      loop:
        - { path: /srv/www/typed, setype: var_log_t }
        - { path: /srv/www/reset, setype: _default }
