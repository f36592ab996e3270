# Only reads. Sets pve_old_kernels, the releases that the role would purge.
- name: Find the kernels
  ansible.builtin.include_role:
    name: kernel-facts

- name: Check that old kernels can be told from needed ones
  ansible.builtin.assert:
    that:
      - kernel_is_proxmox
      - pve_keep_newest_kernels | int >= 1
    fail_msg: This role needs a node with proxmox-boot-tool, and pve_keep_newest_kernels must be at least 1.
    quiet: true

- name: List the installed packages
  ansible.builtin.command:
    argv: [dpkg-query, --show, "--showformat=${db:Status-Abbrev} ${Package}\\n"]
    expand_argument_vars: false
  register: pve_installed
  changed_when: false
  check_mode: false

# The last kernel of a series would take the series' package along, and that may take proxmox-ve.
- name: Ask apt what would go with each old kernel
  ansible.builtin.command:
    argv: "{{ ['apt-get', '--simulate', '--no-auto-remove', 'purge'] + item[1] | map(attribute='name') | list }}"
  environment:
    LC_ALL: C
  loop: "{{ pve_kernel_packages | rejectattr('release', 'in', pve_kept_kernels) | groupby('release') }}"
  loop_control:
    label: "{{ item[0] }}"
  register: pve_purge_trials
  changed_when: false
  check_mode: false

- name: Note the old kernels
  ansible.builtin.set_fact:
    pve_old_kernels: "{{ pve_harmless_trials | map('first') | list }}"
