- name: Check that the node may go down
  ansible.builtin.import_tasks: ready.yaml

- name: Drain the node
  ansible.builtin.import_tasks: drain.yaml

- name: Reboot
  ansible.builtin.reboot:
    reboot_timeout: "{{ pve_reboot_timeout }}"
