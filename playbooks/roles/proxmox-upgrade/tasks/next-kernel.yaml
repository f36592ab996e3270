# A node that boots without DRBD, or without its network card's module, is worse off than one that has not rebooted.
- name: Find the next kernel
  ansible.builtin.include_role:
    name: kernel-facts

- name: Build the modules for that kernel
  ansible.builtin.include_role:
    name: kernel-modules
  vars:
    modules_kernels: ["{{ pve_new_pin or kernel_next }}"]
    modules_try_first: false
    modules_advice: The node was not rebooted. {{ pve_pin_advice }} Then run the playbook again.
  when: pve_has_modules or pve_new_pin | length > 0

- name: Pin that kernel
  ansible.builtin.include_role:
    name: kernel-modules
    tasks_from: pin.yaml
  vars:
    modules_pinned_kernel: "{{ pve_new_pin }}"
  when: pve_new_pin | length > 0

- name: Look at the boot loader again
  ansible.builtin.import_tasks: boot.yaml

- name: Check that the boot loader has that kernel
  ansible.builtin.assert:
    that:
      - pve_undone == []
      - pve_boot.stdout_lines | select('match', 'kernels:') | reject('search', ' ' ~ pve_kernel | regex_escape ~ '[,)]') | list == []
    fail_msg: >-
      The node was not rebooted.
      {{ pve_undone | join(' ') or 'An EFI partition lacks ' ~ pve_kernel ~ '. See `proxmox-boot-tool status` and `proxmox-boot-tool refresh`.' }}
    quiet: true
  vars:
    pve_kernel: "{{ pve_new_pin or kernel_next }}"
    pve_undone: "{{ (pve_boot.stdout_lines + pve_pin_obstacles) | select('match', 'blocks:|does:') | map('replace', 'does:', 'Still to do:') | list }}"
