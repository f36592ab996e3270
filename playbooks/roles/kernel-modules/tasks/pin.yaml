# Makes Proxmox boot modules_pinned_kernel, which must be there with its modules.
- name: Pin the kernel
  when: kernel_pinned != modules_pinned_kernel
  block:
    - name: Name the kernel to pin
      ansible.builtin.debug:
        msg: Proxmox is to boot {{ modules_pinned_kernel }} from now on.
      changed_when: ansible_check_mode

    - name: Tell the boot loader
      ansible.builtin.shell: |
        set -e
        proxmox-boot-tool kernel pin {{ modules_pinned_kernel | quote }} </dev/null
        [ ! -e /etc/kernel/proxmox-boot-uuids ] || proxmox-boot-tool refresh
      when: not ansible_check_mode

- name: List the headers of later series, and the packages that bring them
  ansible.builtin.shell: |
    dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' | while read -r status package; do
        case $status:$package in
        installed:proxmox-default-headers | installed:pve-headers) echo "$package" ;;
        installed:proxmox-headers-[0-9]*)
            series=$(echo "${package#proxmox-headers-}" | cut -d . -f 1,2)
            dpkg --compare-versions "$series" le {{ modules_pinned_kernel.split('.')[:2] | join('.') | quote }} || echo "$package"
            ;;
        esac
    done
  register: modules_later_headers
  changed_when: false
  check_mode: false

# DKMS builds for every kernel that has headers, pinned or not, and a failure there would break each later update.
- name: Remove those headers
  ansible.builtin.apt:
    name: "{{ modules_later_headers.stdout_lines }}"
    state: absent
  when: modules_later_headers.stdout_lines | length > 0
