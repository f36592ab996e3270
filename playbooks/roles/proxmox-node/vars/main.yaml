pve_node: "{{ ansible_facts['hostname'] }}"

# What a run has done to the node and has yet to undo. It is kept on the node, so that any later run can finish.
pve_state: /var/lib/proxmox-node

# Names the drained node. Every node of the cluster sees this file.
pve_drained_file: /etc/pve/drained-node

pve_recovery_retries: "{{ pve_recovery_timeout | int // pve_poll_interval | int }}"

pve_check_ceph: check-ceph.sh {{ pve_ceph_tolerated_warnings | map('quote') | join(' ') }}
