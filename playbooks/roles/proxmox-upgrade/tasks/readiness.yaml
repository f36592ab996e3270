# Changes nothing. Shows what the upgrade would do on each host of the play, and fails all of them if one is blocked.
- name: Look at a node that has not begun
  ansible.builtin.include_tasks: preflight.yaml
  vars:
    pve_finishing: "{{ ansible_play_hosts | map('extract', hostvars) | selectattr('pve_drained') | map(attribute='ansible_facts.hostname') | list }}"
  when: pve_stage == 'not-started'

- name: Say what is left to do on any other
  ansible.builtin.set_fact:
    pve_findings: "{{ [pve_rest] if pve_stage != 'done' or pve_drained else [] }}"
  vars:
    pve_rest: "does: Continues at the stage `{{ pve_stage }}`, before any other node, and returns the node to service."
  when: pve_stage != 'not-started'

- name: Judge the whole target
  vars:
    pve_nodes: "{{ ansible_play_hosts_all }}"
    pve_unknown: "blocks: The node could not be examined. Its error is above."
    pve_table: "{{ lookup('ansible.builtin.template', 'table.j2').splitlines() }}"
  block:
    - name: Show the readiness of each node
      ansible.builtin.debug:
        msg: "{{ pve_table }}"
      run_once: true

    - name: Stop before any node is drained
      ansible.builtin.assert:
        that: pve_blocked == []
        fail_msg: The upgrade is blocked on {{ pve_blocked | join(', ') }}, as the table shows. No node was drained for it.
        quiet: true
      vars:
        pve_blocked: "{{ pve_table | select('search', ' BLOCKED$') | map('split') | map('first') | list }}"
