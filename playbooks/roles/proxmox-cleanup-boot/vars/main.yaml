# The image or headers of one release. The series packages and proxmox-kernel-helper name no release.
pve_kernel_package: '^(?:proxmox|pve)-(?:kernel|headers)-(\d+\.\d+\.\d+-\d+(?:-[a-z0-9]+)*-pve)(?:-signed)?$'

# Each such package with its release.
pve_kernel_packages: >-
  {%- set found = [] -%}
  {%- for name in pve_installed.stdout_lines | select('match', '.[^n]') | map('split') | map('last') -%}
  {%-   for release in name | regex_findall(pve_kernel_package) -%}
  {%-     set _ = found.append({'name': name, 'release': release}) -%}
  {%-   endfor -%}
  {%- endfor -%}
  {{ found }}

pve_kept_kernels: >-
  {{ ([kernel_running, kernel_next] + kernel_listed + pve_keep_kernels
      + kernel_installed[-(pve_keep_newest_kernels | int):]) | unique }}

# The trials in which apt would remove the release's own packages, and do nothing else.
pve_harmless_trials: >-
  {%- set found = [] -%}
  {%- for trial in pve_purge_trials.results -%}
  {%-   set touched = trial.stdout | regex_findall('(?m)^(?:Purg|Remv|Inst) ([^ :]+)') -%}
  {%-   if touched | difference(trial.item[1] | map(attribute='name')) | length == 0 -%}
  {%-     set _ = found.append(trial.item) -%}
  {%-   endif -%}
  {%- endfor -%}
  {{ found }}

pve_old_kernel_packages: "{{ pve_harmless_trials | map('last') | flatten | map(attribute='name') | sort }}"
