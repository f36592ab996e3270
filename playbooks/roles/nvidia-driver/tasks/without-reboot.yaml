# For playbooks that must never reboot, whatever nvidia_allow_reboot says.
- name: Look for a card
  ansible.builtin.import_tasks: detect.yaml

- name: Install and check the driver
  ansible.builtin.include_tasks: "{{ nvidia_step }}"
  loop: [converge.yaml, verify.yaml]
  loop_control:
    loop_var: nvidia_step
  when: nvidia_cards | length > 0
