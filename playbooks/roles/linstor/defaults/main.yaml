# Set the first four in the inventory, since each host reads them from the others too.

# What the host is. The role skips a host that has none.
#   satellite           holds or uses storage
#   controller_primary  runs the controller, and is a satellite too
#   combined            a satellite with the controller's software
#   controller          only the controller's software
# One controller runs at a time: the controller_primary, or else the only host that has the software.
linstor_role: ""

# The host's address for replication. It must already be configured.
linstor_ip: ""

# The address at which the controller and the satellite are reached, if that is another.
linstor_node_ip: "{{ linstor_ip }}"

# On Proxmox this must be the node's host name.
linstor_node_name: "{{ inventory_hostname_short }}"

# The network card that has linstor_ip. LINSTOR gets an interface of that name, and prefers it for replication.
# With "", replication uses linstor_node_ip.
linstor_interface: ""

# Empty disks for the thin pool, best as /dev/disk/by-id paths. One that holds anything is refused. Disks may be
# added later; none is ever taken out. A satellite without disks is a diskless client.
linstor_nvme_devices: []

# The LVM names for those disks. LVM is told to ignore volumes in a group whose name begins with "linstor".
linstor_volume_group: linstor_vg
linstor_thin_pool: thinpool

# The pool's size, as `lvcreate` takes it. The rest leaves room to grow and repair the pool's metadata.
linstor_thin_pool_size: 95%VG

# The thin pool, as GROUP/POOL, that LINSTOR gets on this host. Name one that exists, such as pve/data, to use it
# instead of whole disks.
linstor_backing_pool: "{{ linstor_volume_group ~ '/' ~ linstor_thin_pool if linstor_nvme_devices else '' }}"

# The inventory group that holds this cluster's hosts.
linstor_cluster_group: "{{ group_names | select('match', 'linstor_') | first | default('all') }}"

# LINSTOR's names for the storage pool and the resource group, and how many copies each volume has.
linstor_storage_pool: nvme
linstor_resource_group: pve-rg
linstor_place_count: 2

# The storage's name in Proxmox, or "" for no entry there.
linstor_proxmox_storage: linstor

# Turn this off if something else, such as drbd-reactor, starts the controller.
linstor_manage_controller: true

# The version, such as 1.31.3, for a new cluster or for `make pve-linstor-upgrade`; "" for the newest. Otherwise every
# host gets the version that the controller has.
linstor_version: ""

# Seconds to wait for the controller to answer, and for a satellite to connect.
linstor_timeout: 180

# LINBIT's repository, which LINBIT does not mean for production: a customer sets their own. No entry is added if
# apt's sources have this address already.
linstor_repository: https://packages.linbit.com/public/
linstor_repository_suite: proxmox-{{ ansible_facts['distribution_major_version'] | int - 4 }}
linstor_keyring_package: https://packages.linbit.com/public/linbit-keyring.deb
