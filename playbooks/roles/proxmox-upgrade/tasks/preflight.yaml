# Changes nothing. Sets pve_findings, a list of lines that begin with "blocks: ", "does: " or "note: ".
- name: Start the list of findings
  ansible.builtin.set_fact:
    pve_findings: "{{ [] if pve_is_supported else [pve_refusal] }}"
  vars:
    pve_is_supported: >-
      {{ pve_suite == pve_current_suite and pve_version.split('.')[0] == pve_current_major | string
         and pve_version is version(pve_minimum_version, '>=') }}
    pve_refusal: >-
      blocks: The upgrade starts from Proxmox VE {{ pve_minimum_version }} or a later {{ pve_current_major }} on
      {{ pve_current_suite }}, and the node has {{ pve_version }} on {{ pve_suite }}. Update it within its release first.

- name: Look for everything that can be foreseen
  when: pve_findings == []
  block:
    - name: Work out what the node needs
      ansible.builtin.include_tasks: plan.yaml

    - name: Find out whether the cluster can spare the node
      ansible.builtin.include_role:
        name: proxmox-node
        tasks_from: obstacles.yaml

    - name: Find the old kernels
      ansible.builtin.include_role:
        name: proxmox-cleanup-boot
        tasks_from: plan.yaml
      when: pve_makes_room | default(false)

    - name: Measure the free space
      ansible.builtin.script: check-space.sh {{ item.key | quote }} {{ item.value | int }} {{ pve_old_kernels | default([]) | join(' ') }}
      loop: "{{ pve_minimum_free_mib | dict2items }}"
      loop_control:
        label: "{{ item.key }}"
      register: pve_space
      changed_when: false
      check_mode: false

    - name: Look at the EFI partitions
      ansible.builtin.script: check-partitions.sh {{ pve_spare_efi_kernels | int }}
      register: pve_partitions
      changed_when: false
      check_mode: false

    - name: Run Proxmox's checker
      ansible.builtin.import_tasks: checker.yaml

    - name: Try the upgrade on a copy of apt's sources
      ansible.builtin.import_tasks: trial.yaml

    - name: Gather the findings
      ansible.builtin.set_fact:
        pve_findings: "{{ lookup('ansible.builtin.template', 'findings.j2') | regex_findall('(?m)^ *((?:blocks|does|note): .*)') }}"

  rescue:
    - name: Count a check that broke as a finding
      ansible.builtin.set_fact:
        pve_findings:
          - >-
            blocks: The step '{{ ansible_failed_task.name }}' failed:
            {{ ['msg', 'stdout', 'stderr'] | select('in', ansible_failed_result) | map('extract', ansible_failed_result) | join(' ') | split | join(' ') }}
