# The role acts only on a host that has `gpu_model` set, to any text, and an NVIDIA display or 3D card that is not
# passed through to a guest.
gpu_model: ""

# The package with the kernel module: nvidia-kernel-dkms, nvidia-open-kernel-dkms (Turing and newer), or
# nvidia-driver, which brings X too.
nvidia_driver_package: nvidia-kernel-dkms

# The rest of a driver for a machine without a screen.
nvidia_extra_packages:
  - libcuda1
  - nvidia-smi

# A driver that works is left as it is, wherever it came from. Set this to install the packages all the same.
nvidia_always_install: false

# Matches the addresses of Debian's archive in apt's sources. Those entries gain contrib, non-free and non-free-firmware.
nvidia_debian_mirror: 'debian\.org'

# Whether to make Proxmox boot one kernel, for when the driver does not build on the newest. The headers of later
# series are removed. Turning this off again does not unpin: use `proxmox-boot-tool kernel unpin`, then `make configure`
# before the next boot, which builds the modules for the newest kernel.
nvidia_pin_kernel: false

# The release to pin, such as 6.14.11-4-pve. It is installed if need be. "" keeps a pin, or pins the running kernel.
nvidia_pinned_kernel_version: ""

# Whether the host may be rebooted when the driver needs it. A Proxmox node is drained first, with the settings of
# the role proxmox-node. By default this holds only while upgrade.yaml has the node drained anyway.
nvidia_allow_reboot: "{{ pve_stay_drained | default(false) | bool and pve_drained | default(false) }}"

# Seconds for a host that is not a Proxmox node to come back from that reboot.
nvidia_reboot_timeout: 900
