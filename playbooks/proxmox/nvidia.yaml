# One node at a time, since nvidia_allow_reboot lets it reboot them.
- name: Install NVIDIA's driver
  hosts: "{{ target }}"
  become: true
  serial: 1
  any_errors_fatal: true
  tasks:
    - name: Install the driver, where there is a card
      ansible.builtin.include_role:
        name: nvidia-driver
