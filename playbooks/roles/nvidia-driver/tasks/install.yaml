- name: Refuse to mix two installations
  ansible.builtin.assert:
    that: "'foreign' not in nvidia_inspection.stdout_lines"
    fail_msg: >-
      This driver did not come from a package, and does not work on each of {{ nvidia_kernels | join(', ') }}.
      Run its installer again, or remove it with `nvidia-uninstall` and run this again.
    quiet: true

- name: Enable Debian's other components
  ansible.builtin.import_tasks: components.yaml

# Before the driver, whose packages do not depend on Proxmox's headers.
- name: Install the kernel's headers
  ansible.builtin.apt:
    name: "{{ nvidia_headers + nvidia_kernels | difference(kernel_installed + [kernel_running]) | map('regex_replace', '^', 'proxmox-kernel-') | list }}"
    update_cache: true
    cache_valid_time: "{{ 0 if nvidia_components is changed else 3600 }}"
  register: nvidia_headers_installed

- name: Install the driver's packages
  ansible.builtin.apt:
    name: "{{ ['dkms', nvidia_driver_package] + nvidia_extra_packages }}"
    install_recommends: false
  register: nvidia_packages
  # In a dry run apt does not know the new components' packages.
  when: not (ansible_check_mode and nvidia_components is changed)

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
    nvidia_is_pending: >-
      {{ ansible_check_mode and (not nvidia_is_complete
         or [nvidia_components, nvidia_headers_installed, nvidia_packages, nvidia_blacklist] | select('changed') | list | length > 0) }}

- name: Say that the driver is incomplete
  ansible.builtin.debug:
    msg: "A real run installs and builds what is missing: {{ nvidia_inspection.stdout_lines | select('match', 'no-') | join(', ') }}"
  changed_when: true
  when: ansible_check_mode and not nvidia_is_complete

# No handler: a run that fails before its handlers would leave nouveau in the initramfs for good.
- name: Finish the installation
  when:
    - not ansible_check_mode
    - not nvidia_is_complete or nvidia_packages is changed or nvidia_blacklist is changed
  block:
    - name: Rebuild the initramfs, and note that a reboot may be needed
      ansible.builtin.shell: update-initramfs -u -k all && touch {{ nvidia_reboot_owed_file }}

    - name: Build whatever DKMS has not built yet
      ansible.builtin.command: dkms autoinstall -k {{ item | quote }}
      loop: "{{ nvidia_inspection.stdout | regex_findall('(?m)^no-module ([^\\s]+)') }}"
      register: nvidia_build
      failed_when: false

    - name: See what the installation has changed
      ansible.builtin.include_tasks: inspect.yaml

    - name: Check that each kernel has the module
      ansible.builtin.assert:
        that: nvidia_is_complete
        fail_msg: >-
          The driver is incomplete: {{ nvidia_inspection.stdout_lines | select('match', 'no-') | join(', ') }}.
          If it does not build on that kernel, set nvidia_pin_kernel and nvidia_pinned_kernel_version to an older one.
          {{ nvidia_build.results | map(attribute='stderr', default='') | join(' ') }}
        quiet: true
