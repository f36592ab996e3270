- name: Read the resource group's volume groups
  ansible.builtin.command:
    argv: "{{ linstor_client + ['-m', '--output-version', 'v1', 'volume-group', 'list', linstor_resource_group] }}"
  register: linstor_volume_groups
  failed_when: linstor_volume_groups.stdout is not match('\s*\[\s*\[')
  changed_when: false
  check_mode: false
  when: linstor_own_groups | length > 0

- name: Read Proxmox's storages
  ansible.builtin.shell: "[ ! -e /etc/pve/storage.cfg ] || cat /etc/pve/storage.cfg"
  register: linstor_storage_cfg
  changed_when: false
  check_mode: false
  when: kernel_is_proxmox and linstor_proxmox_storage | length > 0

- name: Make the resource group and the Proxmox storage
  ansible.builtin.include_tasks: apply.yaml
  vars:
    linstor_plan: shared.j2
