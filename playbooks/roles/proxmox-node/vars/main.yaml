pve_node: "{{ ansible_facts['hostname'] }}"

# What a run has done to the node and has yet to undo. It is kept on the node, so that any later run can finish.
pve_state: /var/lib/proxmox-node

# Names the drained node. Every node of the cluster sees this file.
pve_drained_file: /etc/pve/drained-node

pve_recovery_retries: "{{ pve_recovery_timeout | int // pve_poll_interval | int }}"

# The start of a command line, to which a task adds the checks that it wants.
pve_guard: >-
  guard.pl --node {{ pve_node | quote }} --drained {{ pve_drained_file }} --before {{ pve_state }}/before
  {{ '--stop-guests' if pve_stop_guests | bool else '' }}
  {{ pve_ceph_tolerated_warnings | map('quote') | map('regex_replace', '^', '--tolerate ') | join(' ') }}
  {{ pve_finishing | default([]) | map('quote') | map('regex_replace', '^', '--finishing ') | join(' ') }}
