# Only reads. It goes by the node as it is now, so that a run that continues an upgrade comes to the same plan.
- name: Find the kernels
  ansible.builtin.include_role:
    name: kernel-facts

- name: Look at the boot loader
  ansible.builtin.import_tasks: boot.yaml

- name: Find out what NVIDIA's driver will need
  ansible.builtin.include_role:
    name: nvidia-driver
    tasks_from: foresee.yaml

- name: Look for DKMS modules and LINSTOR
  ansible.builtin.shell: |
    ls /var/lib/dkms/*/*/source/dkms.conf /usr/src/*/dkms.conf 2>/dev/null
    dpkg-query --show --showformat '${db:Status-Status} linstor ${Version}\n' linstor-common 2>/dev/null || true
  register: pve_extras
  changed_when: false
  check_mode: false

- name: Note the modules and LINSTOR's version
  ansible.builtin.set_fact:
    pve_has_modules: "{{ 'dkms.conf' in pve_extras.stdout }}"
    pve_linstor_version: "{{ pve_extras.stdout | regex_findall('(?m)^(?!config-files)[a-z-]+ linstor ([^-]+)') | join }}"
