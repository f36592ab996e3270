- name: Look at the boot loader and the microcode
  ansible.builtin.script: boot.sh {{ pve_install_microcode | bool }}
  register: pve_boot
  changed_when: false
  check_mode: false
