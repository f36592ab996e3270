- hosts: all
  gather_facts: false
  tasks:
    - name: Manage jobs and variables
      cron: "{{ item }}"
      register: good
      loop:
        - { name: plain, job: "echo 'a  b' \\% $(date) >/dev/null" }
        - { name: timed, user: t-new, job: "run\n", minute: 5, hour: "*/2", dom: 1, month: JAN, dow: "1-5" }
        - { name: "-at boot: é", user: t-new, job: boot, special_time: reboot, disabled: true }
        - { name: moves, user: t-old, job: move, special_time: weekly, backup: true }
        - { name: goes, user: t-old, state: absent }
        - { name: twice, user: t-old, job: two }
        - { name: adopted, user: t-old, job: unnamed, minute: 7 }
        - { name: last, user: t-last, state: absent }
        - { name: C, user: t-env, env: true, value: 4 }
        - { name: E, user: t-env, env: true, value: "", insertafter: A }
        - { name: F, user: t-env, env: true, value: f, insertbefore: A }
        - { name: MAILTO, user: t-old, env: true, state: absent }

    - name: Manage one's own jobs
      cron: { name: own, user: lab-admin, job: mine }
      become: true
      become_user: lab-admin

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in good.results %}
          {{ result | dict2items | rejectattr('key', 'in', hidden) | items2dict | to_json(sort_keys=true) | regex_replace('/tmp/crontab[A-Za-z0-9_]+', 'BACKUP') }}
          {% endfor %}
      vars:
        hidden: [ansible_facts, ansible_loop_var, deprecations, exception, failed, invocation, warnings]
      delegate_to: localhost
      check_mode: false
