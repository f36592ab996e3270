# The role proxmox-node has the settings for draining and rebooting: pve_reboot_timeout, pve_stop_guests and more.

# The Debian releases to upgrade from and to. A node that is already on the second is left alone.
pve_current_suite: bookworm
pve_target_suite: trixie

# The oldest pve-manager from which Proxmox supports the upgrade.
pve_minimum_version: 8.4.1

# The free space that the upgrade needs, in MiB, by folder.
pve_minimum_free_mib:
  /: 5120
  /boot: 300
  /var: 5120

# Every FAIL of pve8to9 stops the run. So does a WARN that matches one of these expressions: by default, those
# after which a node may not boot.
pve_blocking_warnings:
  - grub-efi-amd64
  - Removable bootloader

# A name server to add to /etc/resolv.conf, since the usual one may be a guest that goes down; "" for none.
pve_dns_fallback: 9.9.9.9

# Seconds to wait for each of the two full upgrades. One that takes longer is not killed: it goes on alone.
pve_upgrade_timeout: 3600

# What is rewritten in apt's sources, in both formats. Whole words are matched, so addresses stay as they are.
pve_source_rewrites:
  - regexp: '(?<=[\s:]){{ pve_current_suite }}(?=[\s/-]|$)'
    replace: "{{ pve_target_suite }}"
  # LINBIT names its suites after Proxmox.
  - regexp: '(?<=[\s:])proxmox-{{ pve_current_major }}(?=\s|$)'
    replace: proxmox-{{ pve_target_major }}
  - regexp: '(?<=[\s:])pvetest(?=\s|$)'
    replace: pve-test
  # The installer adds a Ceph repository even where there is no Ceph. Where there is, pve8to9 insists on Squid.
  - regexp: '(?<=/debian/)ceph-(?:quincy|reef)(?=[\s/]|$)'
    replace: ceph-squid
  - regexp: '/\S+/proxmox-release-{{ pve_current_suite }}\.gpg'
    replace: /usr/share/keyrings/proxmox-archive-keyring.gpg

# More entries of that form, for other vendors' repositories.
pve_extra_source_rewrites: []

# The node reboots only when every DKMS module is built for its next kernel, apart from those that match this
# expression. The role nvidia-driver sees to NVIDIA's afterwards.
pve_optional_dkms_modules: ^nvidia
