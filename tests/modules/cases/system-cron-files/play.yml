- hosts: all
  gather_facts: false
  tasks:
    - name: Manage jobs and variables
      cron: "{{ item }}"
      register: good
      loop:
        - { name: filed, cron_file: t-new, user: t-new, job: run, hour: 3 }
        - { name: PATH, cron_file: t-new, user: t-new, env: true, job: /bin }
        - { name: only, cron_file: t-only, state: absent }
        - { name: only, cron_file: t-noted, state: absent }
        - { name: only, cron_file: t-missing, state: absent }
        - { name: A, cron_file: t-variable, env: true, state: absent }
        - { name: open, cron_file: t-unended, user: root, job: open }
        - { name: blank, cron_file: t-blank, user: root, job: blank }

    - name: Give bad arguments
      cron: "{{ item }}"
      ignore_errors: true
      loop:
        - { name: a }
        - { name: a, job: a, special_time: daily, hour: 1 }
        - { name: a, job: a, cron_file: t-bad }
        - { name: a, job: a, cron_file: /etc/crontab, user: root }
        - { name: G, job: a, env: true, insertafter: nothing }
        - { name: a, job: a, minute: 99 }

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in good.results %}
          {{ result | dict2items | rejectattr('key', 'in', hidden) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        hidden: [ansible_facts, ansible_loop_var, deprecations, diff, exception, failed, invocation, warnings]
      delegate_to: localhost
      check_mode: false
