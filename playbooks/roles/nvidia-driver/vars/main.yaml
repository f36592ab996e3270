# Class 0300 is VGA, and 0302 a data-centre card without outputs.
nvidia_cards: >-
  {{ nvidia_pci.stdout | default('') | split(nvidia_blank_line)
     | select('search', '(?m)^Class:\s+030[02]') | reject('search', '(?m)^Driver:\s+vfio-pci') | list }}
nvidia_blank_line: "\n\n"

nvidia_pinned_kernel: "{{ nvidia_pinned_kernel_version or kernel_pinned or kernel_running }}"

# The kernels that need the module. With a pin, DKMS is not even given the others' headers, since it may fail there.
nvidia_kernels: "{{ [nvidia_pinned_kernel] if nvidia_pin_kernel | bool else [kernel_running, kernel_next] | unique }}"

nvidia_headers: >-
  {{ nvidia_kernels | map('regex_replace', '^', 'proxmox-headers-' if kernel_is_proxmox else 'linux-headers-') | list
     + ([] if nvidia_pin_kernel | bool else [nvidia_future_headers]) }}

# Brings the headers of each later kernel, so that DKMS builds for it.
nvidia_future_headers: >-
  {{ 'proxmox-default-headers' if kernel_is_proxmox else 'linux-headers-' ~ kernel_running | regex_replace('^[^a-z]*(deb[0-9]+-)?', '') }}

# /run is emptied by a boot.
nvidia_reboot_owed_file: /run/nvidia-driver-needs-reboot
