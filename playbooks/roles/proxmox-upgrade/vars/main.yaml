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

# The kernel to pin, and the one that the node boots whatever the upgrade brings. Either may be "".
pve_new_pin: "{{ pve_pinned_kernel_version or nvidia_plan.pin }}"
pve_fixed_kernel: "{{ pve_new_pin or kernel_pinned_once or kernel_pinned }}"

# A pin for one boot wins over the new pin, whose kernel alone has its modules checked.
pve_pin_obstacles: >-
  {{ ['blocks: ' ~ kernel_pinned_once ~ ' is pinned for the next boot, and would start in place of ' ~ pve_new_pin
      ~ '. Run `proxmox-boot-tool kernel unpin --next-boot`.']
     if pve_new_pin and kernel_pinned_once not in ['', pve_new_pin] else [] }}

# What boot.sh has found.
pve_boot_text: "{{ pve_boot.stdout_lines | join(pve_newline) }}"
pve_newline: "\n"
pve_package_changes: "{{ pve_boot_text | regex_findall('(?m)^package: (.+)') }}"
pve_mended_findings: "{{ pve_boot_text | regex_findall('(?m)^mends: (.+)') }}"

pve_components: >-
  {{ ((['non-free-firmware'] if pve_package_changes | select('search', 'microcode') | list else []) + nvidia_plan.components) | unique }}

pve_pin_advice: >-
  {{ 'nvidia_pin_kernel=true with nvidia_pinned_kernel_version' if gpu_model | default('') else 'pve_pinned_kernel_version' }}
  keeps the node on an older kernel, and pve_optional_dkms_modules lets it go without the module.

# For trial.yaml: the text of each of apt's files after the switch, by its path.
pve_new_apt_files: >-
  {%- set files = {} -%}
  {%- for source in pve_sources.results -%}
  {%-   set _ = files.update({source.item: source.content | b64decode}) -%}
  {%- endfor -%}
  {%- for path, edit in pve_source_edits -%}
  {%-   set _ = files.update({path: files[path] | regex_replace(edit.regexp, edit['replace'], multiline=true)}) -%}
  {%- endfor -%}
  {%- if pve_linstor_version -%}
  {%-   set _ = files.update({'/etc/apt/preferences.d/linstor': lookup('ansible.builtin.template',
          role_path ~ '/../linstor/templates/pin.j2', template_vars={'linstor_pinned_version': pve_linstor_version})}) -%}
  {%- endif -%}
  {{ files }}

pve_source_edits: "{{ apt_source_files | product(pve_source_rewrites + pve_extra_source_rewrites) | list + apt_component_edits }}"

# The names under which DKMS knows NVIDIA's module.
pve_nvidia_modules: [nvidia, nvidia-current, nvidia-current-open]
