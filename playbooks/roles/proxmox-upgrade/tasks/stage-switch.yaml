# The last stage that can be undone. If it fails, the node goes back into service on its current release.
- name: Work out the new sources
  ansible.builtin.import_tasks: source-edits.yaml

- name: Switch to {{ pve_target_suite }}
  block:
    - name: Look for a copy of the sources
      ansible.builtin.stat:
        path: "{{ pve_old_sources }}.tar"
      register: pve_sources_copy

    # The update has brought a newer checker. It would object to sources that a cut-off run left half switched.
    - name: Run Proxmox's checker again
      ansible.builtin.include_tasks: checker-passes.yaml
      when: not pve_sources_copy.stat.exists

    - name: Keep a copy of the sources
      ansible.builtin.shell:
        cmd: >-
          tar --create --absolute-names --file {{ pve_old_sources }}.part {{ apt_source_files | map('quote') | join(' ') }}
          && mv {{ pve_old_sources }}.part {{ pve_old_sources }}.tar
        creates: "{{ pve_old_sources }}.tar"

    - name: Rewrite the sources
      ansible.builtin.import_role:
        name: apt-sources
        tasks_from: edit.yaml
      vars:
        apt_edits: "{{ pve_source_edits }}"

    - name: Fetch the new package lists, and try the upgrade
      ansible.builtin.script: try-upgrade.sh /dev/null {{ pve_target_major }} {{ pve_package_changes | join(' ') }}
      register: pve_trial
      changed_when: false

    - name: Check that the upgrade keeps Proxmox, and brings the new one
      ansible.builtin.assert:
        that: "'blocks:' not in pve_trial.stdout"
        fail_msg: "{{ pve_trial.stdout_lines | select('match', 'blocks: ') | join(' ') }}"
        quiet: true

  rescue:
    - name: Keep the reason
      ansible.builtin.set_fact:
        pve_switch_failure: "{{ ansible_failed_result.stderr | default('') or ansible_failed_result.msg | default('') }}"

    - name: Bring back the old sources
      ansible.builtin.shell:
        cmd: tar --extract --absolute-names --file {{ pve_old_sources }}.tar && rm {{ pve_old_sources }}.tar
        removes: "{{ pve_old_sources }}.tar"

    - name: Fetch the old package lists
      ansible.builtin.command: apt-get update --quiet
      changed_when: false
      failed_when: false

    - name: Call the upgrade off
      ansible.builtin.import_tasks: note-stage.yaml
      vars:
        pve_next_stage: not-started

    - name: Return the node to service
      ansible.builtin.include_role:
        name: proxmox-node
        tasks_from: return.yaml

    - name: Stop
      ansible.builtin.fail:
        msg: "The node stays on {{ pve_current_suite }}, and is back in service. {{ pve_switch_failure }}"

- name: End the stage
  ansible.builtin.import_tasks: note-stage.yaml
  vars:
    pve_next_stage: upgrade
