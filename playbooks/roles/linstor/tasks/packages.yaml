- name: See which kernels have headers
  ansible.builtin.stat:
    path: /lib/modules/{{ item }}/build
    get_checksum: false
    follow: true
  loop: "{{ [kernel_running, kernel_next] | unique if linstor_is_satellite else [] }}"
  register: linstor_headers

# Before drbd-dkms, which builds only for kernels that have them.
- name: Install the kernels' headers
  ansible.builtin.apt:
    name: >-
      {{ linstor_headers.results | rejectattr('stat.exists') | map(attribute='item')
         | map('regex_replace', '^', 'proxmox-headers-' if kernel_is_proxmox else 'linux-headers-') | list
         + (['proxmox-default-headers'] if kernel_is_proxmox and not kernel_pinned else []) }}
  when: linstor_is_satellite

- name: Install LINSTOR and DRBD
  ansible.builtin.apt:
    name: "{{ linstor_packages }}"
  register: linstor_software
  notify: Load LINSTOR's plugin into Proxmox

- name: Install the controller, without starting it
  ansible.builtin.apt:
    name: linstor-controller
    policy_rc_d: 101
  register: linstor_controller_package
  when: linstor_has_controller
