- name: Say that the driver waits for a reboot
  ansible.builtin.debug:
    msg: The driver is installed, and starts with the next boot. `make pve-nvidia REBOOT=1` reboots one node at a time.
  # Until then the host is not as it should be, and a dry run says so.
  changed_when: ansible_check_mode
  when: nvidia_needs_reboot and not nvidia_is_pending | default(false)

- name: Check that the driver answers
  ansible.builtin.assert:
    that: nvidia_answers
    success_msg: "{{ gpu_model }}: driver {{ nvidia_inspection.stdout | regex_findall('nvidia-smi: ([0-9.]+)') | join }}"
    fail_msg: >-
      The driver is installed and does not work. With Secure Boot, enrol DKMS's key at the console; otherwise see `dmesg`.
      {{ nvidia_inspection.stdout_lines | select('match', 'nvidia-smi') | join }}
  when: not nvidia_needs_reboot and not nvidia_is_pending | default(false)
