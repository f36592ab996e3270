# A node that boots without DRBD, or without its network card's module, is worse off than one that has not rebooted.
- name: Find the next kernel
  ansible.builtin.include_role:
    name: kernel-facts

- name: List the DKMS modules
  ansible.builtin.shell: "! command -v dkms >/dev/null || dkms status"
  register: pve_dkms
  changed_when: false

- name: Build the missing modules
  when: pve_missing_modules | length > 0
  vars:
    pve_modules: "{{ pve_dkms.stdout }}"
    pve_missing_modules: >-
      {{ pve_modules | regex_findall('(?m)^([^/, ]+)[/,]') | reject('search', pve_optional_dkms_modules)
         | difference(pve_modules | regex_findall('(?m)^([^/, ]+)[/,].* ' ~ kernel_next | regex_escape ~ ',.*: installed')) }}
  block:
    - name: Install the next kernel's headers, which makes DKMS build
      ansible.builtin.apt:
        name: proxmox-headers-{{ kernel_next }}

    - name: List the DKMS modules again
      ansible.builtin.command: dkms status
      register: pve_dkms_again
      changed_when: false

    - name: Refuse to boot without them
      ansible.builtin.fail:
        msg: >-
          {{ pve_missing_modules | join(', ') }} is not built for {{ kernel_next }}, so the node was not rebooted.
          Mend that (`dkms autoinstall -k {{ kernel_next }}` shows why) or pin another kernel, and run the playbook again.
      vars:
        pve_modules: "{{ pve_dkms_again.stdout | default('') }}"
