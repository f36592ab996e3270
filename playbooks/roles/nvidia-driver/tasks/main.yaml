- name: Look for a card
  ansible.builtin.import_tasks: detect.yaml

- name: Set up the driver
  when: nvidia_cards | length > 0
  block:
    - name: Install the driver
      ansible.builtin.include_tasks: converge.yaml

    - name: Reboot for the driver
      ansible.builtin.include_tasks: reboot.yaml
      when: nvidia_needs_reboot and nvidia_allow_reboot | bool and not ansible_check_mode

    - name: Check the driver
      ansible.builtin.include_tasks: verify.yaml
