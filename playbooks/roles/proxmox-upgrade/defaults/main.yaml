# The role proxmox-node has the settings for draining and rebooting: pve_reboot_timeout, pve_stop_guests and more.

# The Debian releases to upgrade from and to. A node that is already on the second is left alone.
pve_current_suite: bookworm
pve_target_suite: trixie

# The oldest pve-manager whose pve8to9 has the checks that the preflight relies on. 8.4.1 has no pve8to9 at all.
pve_minimum_version: 8.4.10

# The free space that the upgrade needs, in MiB, by folder.
pve_minimum_free_mib:
  /: 5120
  /boot: 300
  /var: 5120

# How many more kernels must fit on each of proxmox-boot-tool's partitions. The update and the upgrade each bring one.
pve_spare_efi_kernels: 2

# A FAIL of pve8to9 stops the run, unless the upgrade mends it or it matches one of these expressions. Proxmox wants roles
# with VM.Monitor changed after the upgrade, since the privileges that replace it do not exist before.
pve_tolerated_failures:
  - to-be-dropped 'VM\.Monitor' privilege

# A WARN stops the run if it matches one of these: by default, those after which a node may not boot or has no network.
pve_blocking_warnings:
  - grub-efi-amd64 meta-package not installed
  - Removable bootloader
  - 70-persistent-net\.rules

# Whether to install the processor's microcode, as Proxmox 9 expects.
pve_install_microcode: true

# Matches the addresses of Debian's archive in apt's sources. Those entries gain non-free-firmware for the microcode.
pve_debian_mirror: "{{ nvidia_debian_mirror | default('debian[.]org') }}"

# A kernel of the new release to boot instead of the newest, such as 6.14.11-4-pve, for when a module does not build on
# that. It is installed and pinned, and the headers of later series are removed. On a node with a card, nvidia_pin_kernel does the same.
pve_pinned_kernel_version: ""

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

# The upgrade starts only if every DKMS module builds for the node's next kernel. Those whose names match this expression
# may fail, and the node then runs without them.
pve_optional_dkms_modules: ""
