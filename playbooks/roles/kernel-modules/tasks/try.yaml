# Changes nothing. Sets modules_failures and modules_waived.
- name: Try to build the kernel modules, which takes minutes
  ansible.builtin.script: >-
    modules.sh try {{ modules_kernels | join(' ') | quote }}
    {{ modules_apt_configuration | quote if modules_apt_configuration else '/dev/null --no-upgrade' }}
    {{ (modules_headers + modules_packages) | map('quote') | join(' ') }}
  register: modules_trial
  changed_when: false
  check_mode: false

- name: Judge the trial
  ansible.builtin.import_tasks: judge.yaml
  vars:
    modules_output: "{{ modules_trial.stdout_lines }}"
