- name: Find the kernels
  ansible.builtin.include_role:
    name: kernel-facts

- name: Look at the driver
  ansible.builtin.script: inspect.sh {{ nvidia_reboot_owed_file }} {{ nvidia_kernels | map('quote') | join(' ') }}
  register: nvidia_inspection
  changed_when: false
  check_mode: false

- name: Note the driver's state
  ansible.builtin.set_fact:
    nvidia_answers: "{{ 'answers' in nvidia_inspection.stdout_lines }}"
    nvidia_is_complete: "{{ nvidia_inspection.stdout is not search('(?m)^no-') }}"
    nvidia_needs_reboot: >-
      {{ 'answers' not in nvidia_inspection.stdout_lines
         and ('reboot-owed' in nvidia_inspection.stdout_lines or 'version mismatch' in nvidia_inspection.stdout
              or kernel_running != kernel_next) }}
