- name: See what there is
  ansible.builtin.import_tasks: inspect.yaml

- name: Check the kernel to pin
  ansible.builtin.assert:
    that:
      - kernel_is_proxmox
      - nvidia_pinned_kernel is match('[0-9]+[.][0-9]+[.][0-9]+-.*pve$')
    fail_msg: nvidia_pin_kernel needs a Proxmox node, and nvidia_pinned_kernel_version a whole release such as 6.14.11-4-pve.
    quiet: true
  when: nvidia_pin_kernel | bool

- name: Install what is missing
  ansible.builtin.include_tasks: install.yaml
  when: not (nvidia_answers and nvidia_is_complete) or nvidia_always_install | bool

# Only now that the kernel is there, with its module.
- name: Pin the kernel
  when: nvidia_pin_kernel | bool
  block:
    - name: Keep the node on that kernel
      ansible.builtin.import_role:
        name: kernel-modules
        tasks_from: pin.yaml
      vars:
        modules_pinned_kernel: "{{ nvidia_pinned_kernel }}"

    - name: See what the pin has changed
      ansible.builtin.include_tasks: inspect.yaml
      when: kernel_pinned != nvidia_pinned_kernel
