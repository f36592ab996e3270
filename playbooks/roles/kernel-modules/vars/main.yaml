# Proxmox's headers do not depend on a compiler, and from Debian 13 on DKMS does not either.
modules_all_packages: "{{ ['dkms', 'gcc', 'make'] + modules_headers + modules_images + modules_packages }}"

modules_headers: >-
  {{ modules_kernels | map('regex_replace', '^', 'proxmox-headers-' if kernel_is_proxmox else 'linux-headers-') | list
     + ([modules_future_headers] if modules_follow_kernel | bool else []) }}
modules_future_headers: >-
  {{ 'proxmox-default-headers' if kernel_is_proxmox else 'linux-headers-' ~ kernel_running | regex_replace('^[^a-z]*(deb[0-9]+-)?', '') }}

# The signed image boots with Secure Boot and without.
modules_images: >-
  {{ modules_kernels | difference(kernel_installed + [kernel_running]) | map('regex_replace', '^(.+)$', 'proxmox-kernel-\1-signed') | list }}
