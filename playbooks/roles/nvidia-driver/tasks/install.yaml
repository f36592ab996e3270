- name: Refuse to mix two installations
  ansible.builtin.assert:
    that: "'foreign' not in nvidia_inspection.stdout_lines"
    fail_msg: >-
      This driver did not come from a package, and does not work on each of {{ nvidia_kernels | join(', ') }}.
      Run its installer again, or remove it with `nvidia-uninstall` and run this again.
    quiet: true

- name: Work out how to enable the components that the driver's packages are in
  ansible.builtin.import_role:
    name: apt-sources
    tasks_from: components.yaml
  vars:
    apt_components: "{{ nvidia_components }}"
    apt_debian_mirror: "{{ nvidia_debian_mirror }}"

- name: Enable those components
  ansible.builtin.import_role:
    name: apt-sources
    tasks_from: edit.yaml
  vars:
    apt_edits: "{{ apt_component_edits }}"

# Lists that an earlier run's components have not reached would pass for fresh.
- name: Get apt's lists ready
  ansible.builtin.import_role:
    name: apt-sources
    tasks_from: lists.yaml
  vars:
    apt_wanted: "{{ nvidia_packages }}"
    apt_sources_changed: true

- name: Note whether the packages or their modules are missing
  ansible.builtin.set_fact:
    nvidia_is_missing: "{{ not nvidia_is_complete or apt_missing | length > 0 }}"

# Debian's packages would abort for one old card anywhere, even a guest's. verify.yaml notices if no card works.
- name: Turn off the packages' search for old cards
  ansible.builtin.command:
    cmd: debconf-set-selections
    stdin: nvidia-legacy-check nvidia-driver/check-for-unsupported-gpu boolean false
  when: nvidia_is_missing and not ansible_check_mode

- name: Install the driver's packages, and build its module
  ansible.builtin.include_role:
    name: kernel-modules
  vars:
    modules_packages: "{{ nvidia_packages }}"
    modules_kernels: "{{ nvidia_kernels }}"
    modules_follow_kernel: "{{ not (nvidia_pin_kernel | bool or kernel_pinned) }}"
    modules_advice: >-
      On Proxmox, nvidia_pin_kernel and nvidia_pinned_kernel_version keep the node on an older kernel, such as the last of
      `apt-cache pkgnames proxmox-headers-6.14`. Debian's backports may have a driver that builds.
  when: nvidia_is_missing and not ansible_check_mode

- name: Keep nouveau off the card
  ansible.builtin.copy:
    content: |
      # Written by the role `nvidia-driver`.
      blacklist nouveau
      options nouveau modeset=0
    dest: /etc/modprobe.d/blacklist-nouveau.conf
    mode: "0644"
  register: nvidia_blacklist

- name: Note whether a dry run has skipped something
  ansible.builtin.set_fact:
    nvidia_is_pending: "{{ ansible_check_mode and (nvidia_is_missing or nvidia_blacklist is changed) }}"

- name: Say that the driver is incomplete
  ansible.builtin.debug:
    msg: "A real run installs and builds what is missing: {{ nvidia_inspection.stdout_lines | select('match', 'no-') | join(', ') }}"
  changed_when: true
  when: ansible_check_mode and not nvidia_is_complete

# No handler: a run that fails before its handlers would leave nouveau in the initramfs for good.
- name: Finish the installation
  when:
    - not ansible_check_mode
    - nvidia_is_missing or nvidia_blacklist is changed
  block:
    - name: Rebuild the initramfs, and note that a reboot may be needed
      ansible.builtin.shell: update-initramfs -u -k all && touch {{ nvidia_reboot_owed_file }}

    - name: See what the installation has changed
      ansible.builtin.include_tasks: inspect.yaml

    - name: Check that each kernel has the module
      ansible.builtin.assert:
        that: nvidia_is_complete
        fail_msg: "The driver is incomplete: {{ nvidia_inspection.stdout_lines | select('match', 'no-') | join(', ') }}."
        quiet: true
