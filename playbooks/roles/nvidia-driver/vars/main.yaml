# Class 0300 is VGA, and 0302 a data-centre card without outputs.
nvidia_cards: >-
  {{ nvidia_pci.stdout | default('') | split(nvidia_blank_line)
     | select('search', '(?m)^Class:\s+030[02]') | reject('search', '(?m)^Driver:\s+vfio-pci') | list }}
nvidia_blank_line: "\n\n"

nvidia_pinned_kernel: "{{ nvidia_pinned_kernel_version or kernel_pinned or kernel_running }}"

# The kernels that need the module.
nvidia_kernels: "{{ [nvidia_pinned_kernel] if nvidia_pin_kernel | bool else [kernel_running, kernel_next] | unique }}"

nvidia_packages: "{{ [nvidia_driver_package] + nvidia_extra_packages }}"
nvidia_components: [non-free-firmware, non-free, contrib]

# /run is emptied by a boot.
nvidia_reboot_owed_file: /run/nvidia-driver-needs-reboot
