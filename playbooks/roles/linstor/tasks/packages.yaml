- name: See which kernels lack DRBD 9
  ansible.builtin.shell: |
    for kernel in {{ [kernel_running, kernel_next] | unique | map('quote') | join(' ') }}; do
        find "/lib/modules/$kernel/updates" -name 'drbd.ko*' 2>/dev/null | grep -q . || echo "$kernel"
    done
  register: linstor_lacking
  changed_when: ansible_check_mode and linstor_lacking.stdout != ''
  check_mode: false
  when: linstor_is_satellite

- name: Install DRBD, and build its module
  ansible.builtin.include_role:
    name: kernel-modules
  vars:
    modules_packages: [drbd-dkms]
    modules_kernels: "{{ linstor_lacking.stdout_lines }}"
    modules_follow_kernel: "{{ linstor_future_headers | length > 0 }}"
    modules_advice: "`proxmox-boot-tool kernel pin` and a reboot keep a Proxmox node on an older kernel."
  when: linstor_is_satellite and linstor_lacking.stdout != '' and not ansible_check_mode

- name: Install LINSTOR and DRBD
  ansible.builtin.apt:
    name: "{{ linstor_packages + linstor_future_headers }}"
  notify: Load LINSTOR's plugin into Proxmox

- name: Install the controller, without starting it
  ansible.builtin.apt:
    name: linstor-controller
    policy_rc_d: 101
  when: linstor_has_controller
