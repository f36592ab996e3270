linstor_is_satellite: "{{ linstor_role != 'controller' }}"
linstor_has_controller: "{{ linstor_role != 'satellite' }}"
linstor_node_type: "{{ 'combined' if linstor_role == 'controller_primary' else linstor_role }}"

# From the inventory alone, so that a run on one host needs no other.
linstor_members: >-
  {%- set found = [] -%}
  {%- for host in groups[linstor_cluster_group] if hostvars[host].linstor_role | default('') -%}
  {%-   set _ = found.append({
          'host': host,
          'role': hostvars[host].linstor_role,
          'name': hostvars[host].linstor_node_name | default(hostvars[host].inventory_hostname_short),
          'ip': hostvars[host].linstor_node_ip | default(hostvars[host].linstor_ip | default('')),
        }) -%}
  {%- endfor -%}
  {{ found }}

linstor_candidates: >-
  {{ linstor_members | selectattr('role', '==', 'controller_primary') | list
     or linstor_members | rejectattr('role', '==', 'satellite') | list }}
linstor_runs_controller: "{{ linstor_candidates[0].host == inventory_hostname }}"

# The client and Proxmox try these in turn.
linstor_controllers: >-
  {{ (linstor_candidates + linstor_members | rejectattr('role', '==', 'satellite') | list) | map(attribute='ip') | unique | join(',') }}
linstor_client: [linstor, --controllers, "{{ linstor_controllers }}"]

# The host that does what is done once for the whole cluster: the first satellite in this run.
linstor_is_leader: >-
  {{ inventory_hostname == linstor_members | rejectattr('role', '==', 'controller') | map(attribute='host')
     | select('in', ansible_play_hosts) | first | default('') }}

linstor_packages: >-
  {{ ['linstor-client']
     + (['drbd-dkms', 'drbd-utils', 'linstor-satellite', 'lvm2', 'thin-provisioning-tools'] if linstor_is_satellite else [])
     + (['linstor-proxmox'] if linstor_is_satellite and kernel_is_proxmox else []) }}

# DRBD's devices hold guests' own volume groups, which the host must not activate.
linstor_lvm_rejections: ['r|^/dev/drbd|', 'r|^/dev/mapper/[lL]instor|']

linstor_own_pools: >-
  {{ (linstor_lists.results[0].stdout | from_json)[0]
     | selectattr('node_name', '==', linstor_node_name) | selectattr('storage_pool_name', '==', linstor_storage_pool) | list }}
linstor_own_groups: "{{ (linstor_lists.results[1].stdout | from_json)[0] | selectattr('name', '==', linstor_resource_group) | list }}"

# The start of a command line in the templates, which print one command a line.
linstor_command: "{{ linstor_client | join(' ') }}"
