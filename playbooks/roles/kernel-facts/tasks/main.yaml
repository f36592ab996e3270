# Sets kernel_running, kernel_installed (oldest first), kernel_listed (whatever proxmox-boot-tool keeps),
# kernel_pinned and kernel_pinned_once ("" for none), kernel_next (the one that the next boot starts) and kernel_is_proxmox.
- name: Look at the kernels
  ansible.builtin.shell: |
    set -e
    echo "running $(uname -r)"
    for image in /boot/vmlinuz-*; do
        [ ! -e "$image" ] || echo "installed ${image#*vmlinuz-}"
    done | sort -V
    if command -v proxmox-boot-tool >/dev/null; then
        echo proxmox
        proxmox-boot-tool kernel list
    fi
  register: kernel_report
  changed_when: false
  check_mode: false

- name: Note the kernels
  ansible.builtin.set_fact:
    kernel_running: "{{ kernel_found.running[0] }}"
    kernel_installed: "{{ kernel_found.installed }}"
    kernel_listed: "{{ kernel_found.listed | unique }}"
    kernel_pinned: "{{ (kernel_found.pinned + ['']) | first }}"
    kernel_pinned_once: "{{ (kernel_found.once + ['']) | first }}"
    kernel_next: "{{ (kernel_found.once + kernel_found.pinned + kernel_found.installed[-1:] + kernel_found.running) | first }}"
    kernel_is_proxmox: "{{ 'proxmox' in kernel_report.stdout_lines }}"
  vars:
    kernel_found:
      running: "{{ kernel_report.stdout | regex_findall('(?m)^running (.+)') }}"
      installed: "{{ kernel_report.stdout | regex_findall('(?m)^installed (.+)') }}"
      listed: '{{ kernel_report.stdout | regex_findall("(?m)^\s*(\d\S+)") }}'
      pinned: '{{ kernel_report.stdout | regex_findall("(?m)^Pinned kernel:\s+(\d\S+)") }}'
      once: '{{ kernel_report.stdout | regex_findall("(?m)next-boot:\s+(\d\S+)") }}'
