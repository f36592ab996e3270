- name: Look at the PCI bus
  when: gpu_model | default('', true) | string | length > 0
  block:
    - name: Get apt's lists ready for lspci
      ansible.builtin.import_role:
        name: apt-sources
        tasks_from: lists.yaml
      vars:
        apt_wanted: [pciutils]

    - name: Install lspci
      ansible.builtin.apt:
        name: pciutils
      when: apt_can_install

    - name: List NVIDIA's devices
      ansible.builtin.command: "lspci -vmmnk -d 10de:"
      register: nvidia_pci
      changed_when: false
      check_mode: false
      when: not (ansible_check_mode and apt_missing)

    - name: Say that there is no card for this host
      ansible.builtin.debug:
        msg: gpu_model is {{ gpu_model }}, but there is no NVIDIA card, or each is passed through to a guest. No driver is installed.
      when: nvidia_pci is not skipped and nvidia_cards | length == 0
