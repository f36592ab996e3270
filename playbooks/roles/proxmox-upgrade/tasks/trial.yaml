# Everything happens in a scratch folder, so a dry run does it too. Sets pve_coming_kernel.
- name: Work out the new sources
  ansible.builtin.import_tasks: source-edits.yaml

- name: Read the sources
  ansible.builtin.slurp:
    src: "{{ item }}"
  loop: "{{ apt_source_files }}"
  register: pve_sources

- name: Make a scratch folder
  ansible.builtin.command: mktemp --directory /var/tmp/proxmox-upgrade.XXXXXX
  register: pve_scratch
  changed_when: false
  check_mode: false

- name: Try the upgrade there
  check_mode: false
  block:
    - name: Copy apt's sources, and check that every repository answers
      ansible.builtin.script: copy-apt.sh {{ pve_scratch.stdout }}
      register: pve_repositories
      changed_when: false

    # Not with `copy`, since these files are no change to the host, and nothing for `undo`.
    - name: Write the new sources and LINSTOR's pin there
      ansible.builtin.shell:
        cmd: cat >{{ item.key | regex_replace('^/etc/apt', pve_scratch.stdout) | quote }}
        stdin: "{{ item.value }}"
      loop: "{{ pve_new_apt_files | dict2items }}"
      loop_control:
        label: "{{ item.key }}"
      changed_when: false

    - name: Ask apt what the upgrade would do
      ansible.builtin.script: try-upgrade.sh {{ pve_scratch.stdout }}/apt.conf {{ pve_target_major }} {{ pve_package_changes | join(' ') }}
      register: pve_trial
      changed_when: false

    - name: Note the coming kernel
      ansible.builtin.set_fact:
        pve_coming_kernel: "{{ pve_fixed_kernel or pve_trial.stdout | regex_findall('(?m)^kernel: ([^\\s]+)') | join }}"
        modules_failures: []
        modules_waived: []

    - name: Build the new release's modules for that kernel
      ansible.builtin.include_role:
        name: kernel-modules
        tasks_from: try.yaml
      vars:
        modules_kernels: ["{{ pve_coming_kernel }}"]
        modules_packages: "{{ nvidia_plan.packages[:1] }}"
        modules_apt_configuration: "{{ pve_scratch.stdout }}/apt.conf"
      when:
        - "'blocks:' not in pve_trial.stdout"
        - pve_has_modules or nvidia_plan.packages | length > 0 or pve_new_pin | length > 0

  always:
    - name: Remove the scratch folder
      ansible.builtin.command: rm -r --one-file-system {{ pve_scratch.stdout }}
      changed_when: false
