pve_majors: {bookworm: 8, trixie: 9}
pve_current_major: "{{ pve_majors[pve_current_suite] }}"
pve_target_major: "{{ pve_majors[pve_target_suite] }}"
pve_checker: pve{{ pve_current_major }}to{{ pve_target_major }}

# Holds the stage of an unfinished upgrade: update, switch, upgrade or reboot.
pve_stage_file: /var/lib/proxmox-node/upgrade-stage
pve_old_sources: /var/lib/proxmox-node/sources-{{ pve_current_suite }}
pve_upgrade_log: /var/log/proxmox-upgrade.log
# /run is emptied by a boot.
pve_reboot_owed_file: /run/proxmox-upgrade-needs-reboot
