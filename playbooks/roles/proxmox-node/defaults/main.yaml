# Seconds for a node to come back from a reboot.
pve_reboot_timeout: 900

# Seconds for the quorum, Ceph, LINSTOR with DRBD, and the storage with the network each to recover afterwards.
pve_recovery_timeout: 900

# Seconds for the HA guests to leave a node.
pve_drain_timeout: 1800

# Seconds between two looks, during those waits.
pve_poll_interval: 10

# Whether a reboot may shut down running guests that HA does not move. Otherwise they stop the run before it
# changes anything, so that you can migrate them.
pve_stop_guests: false

# Ceph's warnings that do not stop a run, by their codes in `ceph health detail`. NOT_OK_TO_STOP stands for a no
# from `ceph osd ok-to-stop` or `ceph mon ok-to-stop`.
pve_ceph_tolerated_warnings:
  - DAEMON_OLD_VERSION
  - OSDMAP_FLAGS

# Whether the node stays drained afterwards. A playbook that has more to do sets this, and ends with this role's
# tasks/return.yaml.
pve_stay_drained: false
