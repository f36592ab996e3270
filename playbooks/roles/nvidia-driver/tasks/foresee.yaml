# For an upgrade, before it starts. Sets nvidia_plan: what the role will want of the new release.
- name: Look for a card
  ansible.builtin.import_tasks: detect.yaml

- name: Look at the driver
  ansible.builtin.include_tasks: inspect.yaml
  when: nvidia_cards | length > 0

- name: Note what the driver will need
  ansible.builtin.set_fact:
    nvidia_plan:
      packages: "{{ nvidia_packages if nvidia_is_absent else [] }}"
      components: "{{ nvidia_components if nvidia_is_absent else [] }}"
      pin: "{{ nvidia_pinned_kernel if nvidia_cards and nvidia_pin_kernel | bool else '' }}"
      # Without DKMS, nothing builds it for another kernel.
      is_stuck: "{{ 'foreign' in nvidia_found and 'dkms' not in nvidia_found }}"
  vars:
    nvidia_found: "{{ nvidia_inspection.stdout_lines if nvidia_cards else [] }}"
    nvidia_is_absent: "{{ nvidia_cards | length > 0 and 'foreign' not in nvidia_found and 'dkms' not in nvidia_found }}"
