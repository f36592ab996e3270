- name: Read LVM's filter
  ansible.builtin.command: lvmconfig devices/global_filter
  register: linstor_filter
  changed_when: false
  check_mode: false
  # It fails when there is none.
  failed_when: false

# At the front, where the first match wins, and beside whatever Proxmox or an operator put there.
- name: Keep LVM away from DRBD's devices
  ansible.builtin.replace:
    path: /etc/lvm/lvm.conf
    regexp: "{{ linstor_edit[0] }}"
    replace: "{{ linstor_edit[1] }}"
    # LVM reads its configuration only under that name.
    validate: >-
      sh -c 'mkdir "$0.d" && cp "$0" "$0.d/lvm.conf" && LVM_SYSTEM_DIR="$0.d" lvmconfig devices/global_filter;
      set -- $?; rm -f "$0.d/lvm.conf"; rmdir "$0.d"; exit $1' %s
  register: linstor_filter_edit
  when: linstor_missing | length > 0
  failed_when: linstor_filter_edit is not changed
  vars:
    linstor_missing: "{{ linstor_lvm_rejections | reject('in', linstor_filter.stdout) | map('to_json') | join(', ') }}"
    linstor_edit: "{{ linstor_extend if linstor_filter.rc == 0 else linstor_add }}"
    linstor_extend: ['^([ \t]*global_filter\s*=\s*\[)', '\1 {{ linstor_missing }}, ']
    linstor_add: ['\A((?:.*\n)*?devices\s*\{.*\n)', '\1\tglobal_filter = [ {{ linstor_missing }} ]\n']

- name: Build the thin pool
  when: linstor_nvme_devices | length > 0
  block:
    - name: Put the disks into the volume group
      community.general.lvg:
        vg: "{{ linstor_volume_group }}"
        pvs: "{{ linstor_nvme_devices }}"
        remove_extra_pvs: false
      register: linstor_group

    - name: Look for the thin pool
      ansible.builtin.command: lvs {{ linstor_volume_group | quote }}/{{ linstor_thin_pool | quote }}
      register: linstor_volume
      changed_when: false
      check_mode: false
      failed_when: false

    # A size in per cent is never met exactly, so it is applied only when there is new room.
    - name: Make the thin pool, or grow it onto new disks
      community.general.lvol:
        vg: "{{ linstor_volume_group }}"
        thinpool: "{{ linstor_thin_pool }}"
        size: "{{ linstor_thin_pool_size }}"
        shrink: false
      when:
        - linstor_volume.rc != 0 or linstor_group is changed
        - not (ansible_check_mode and linstor_group is changed)

- name: Load DRBD at boot
  ansible.builtin.copy:
    content: "drbd\n"
    dest: /etc/modules-load.d/linstor.conf
    mode: "0644"

- name: Ask which DRBD the kernel has
  ansible.builtin.command: drbdadm --version
  register: linstor_drbd
  changed_when: ansible_check_mode and linstor_drbd.stdout is not search('(?m)^DRBD_KERNEL_VERSION=[1-9]')
  check_mode: false

- name: Load DRBD
  ansible.builtin.shell: modprobe drbd && drbdadm --version
  register: linstor_loaded_drbd
  when: linstor_drbd.stdout is not search('(?m)^DRBD_KERNEL_VERSION=[1-9]') and not ansible_check_mode

- name: Check that it is not the kernel's own DRBD 8
  ansible.builtin.assert:
    that: linstor_loaded_drbd.stdout | default(linstor_drbd.stdout) is not search('(?m)^DRBD_KERNEL_VERSION=8')
    fail_msg: LINSTOR needs DRBD 9. See in `dkms status` that it is built for {{ kernel_running }}, then `rmmod drbd` or reboot.
    quiet: true
