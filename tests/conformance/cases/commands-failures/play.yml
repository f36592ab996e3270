# Commands that cannot start, bad arguments, and what each module predicts in check mode.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - {register: r_not_executable, command: ./play.yml}
    - {register: r_no_folder, command: {cmd: pwd, chdir: "{{ out }}/absent"}}
    - {register: r_both, command: {cmd: a, argv: [b]}}
    - {register: r_shell_argv, shell: {argv: [echo, "a  b", $HOME]}}
    - {register: r_held_back, command: {cmd: "false", removes: "{{ out }}/absent*"}}
    - {register: r_script_status, script: status.sh 3 "a  b"}
    - {register: r_script_missing, script: absent.sh}
    - {register: r_script_check, script: status.sh, check_mode: true}
    - {register: r_script_guarded_check, script: "status.sh creates={{ out }}/absent", check_mode: true}
    - {register: r_raw_check, raw: "true", check_mode: true}
    - {register: r_raw_environment, raw: "echo [$CASE_WORD]; exit 4", environment: {CASE_WORD: a}}
    - {register: r_ping, ping: {data: hello}}
    - {register: r_pause, pause: {prompt: Go on}}
    - {register: r_pause_both, pause: {seconds: 1, minutes: 1}}
    - {register: r_vars_mixed, include_vars: {file: play.yml, depth: 1}}
    - {register: r_vars_list, include_vars: play.yml}
    - {register: r_subset, setup: {gather_subset: nonsense}}
    - {register: r_reboot_of_controller, reboot: {reboot_command: /bin/false}}
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for name in query('varnames', '^r_') | sort %}
          {% set r = lookup('vars', name) %}
          {{ name }} {{ [r is failed, r is skipped, r.changed, r.rc | default('-'), r.stdout | default('-'), r.ping | default(r.user_input) | default('-')] | to_json }}
          {% endfor %}
