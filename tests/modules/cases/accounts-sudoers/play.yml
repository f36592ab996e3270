- hosts: all
  gather_facts: false
  vars: {ansible_pipelining: true}
  tasks:
    - name: Write and remove rules
      community.general.sudoers: "{{ item }}"
      loop:
        - { name: kept, user: lab-user, commands: /bin/ls }
        - { name: loose, user: lab-user, commands: /bin/ls }
        - { name: changing, user: lab-user, commands: "/bin/ls,/bin/cat /etc/motd", nopassword: false }
        - { name: full, group: lab-user, commands: [ALL], host: web, runas: "root:root", noexec: true, setenv: true, defaults: ["!targetpw", env_reset] }
        - { name: block, user: lab-user, commands: ["/bin/ls\n"], validation: required }
        - { name: unchecked, user: lab-user, commands: ls, validation: absent, sudoers_path: /srv/rules/ }
        - { name: bad, user: lab-user, commands: ls, sudoers_path: /srv/rules }
        - { name: leaving, state: absent }
        - { name: never, state: absent }
        - { name: kept, user: lab-user, commands: ls }
        - { name: nowhere, user: lab-user, commands: ALL, sudoers_path: /srv/missing }
        - { name: nobody, commands: ALL }
        - { name: nothing, user: lab-user }
      register: done
      ignore_errors: true

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in done.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        shown: [changed, failed, stdout, stderr]
      delegate_to: localhost
      check_mode: false
