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

# Brings the headers of each later kernel, so that DKMS builds for it.
linstor_future_headers: "{{ ['proxmox-default-headers'] if linstor_is_satellite and kernel_is_proxmox and not kernel_pinned else [] }}"

# DRBD's devices hold guests' own volume groups, which the host must not activate.
linstor_lvm_rejections: ['r|^/dev/drbd|', 'r|^/dev/mapper/[lL]instor|']

linstor_own_pools: >-
  {{ (linstor_lists.results[0].stdout | from_json)[0]
     | selectattr('node_name', '==', linstor_node_name) | selectattr('storage_pool_name', '==', linstor_storage_pool) | list }}
linstor_own_groups: "{{ (linstor_lists.results[1].stdout | from_json)[0] | selectattr('name', '==', linstor_resource_group) | list }}"

# The start of a command line in the templates, which print one command a line.
linstor_command: "{{ linstor_client | join(' ') }}"

# For upgrade.yaml: the nodes that the controller knows, the hosts of this cluster that the run has, and those that it lacks.
linstor_known_nodes: "{{ (linstor_nodes.stdout | from_json)[0] if linstor_nodes.stdout | default('') is match('\\[\\s*\\[') else [] }}"
linstor_present: "{{ linstor_members | selectattr('host', 'in', ansible_play_hosts) | list }}"
linstor_left_out: >-
  {{ (linstor_members + linstor_known_nodes) | map(attribute='name') | reject('in', linstor_present | map(attribute='name') | list) | unique }}

# The versions that each of those hosts is offered, newest first.
linstor_common_offers: >-
  {%- set found = namespace(versions=linstor_offered) -%}
  {%- for member in linstor_present if hostvars[member.host].linstor_installed -%}
  {%-   set found.versions = found.versions | select('in', hostvars[member.host].linstor_offered) | list -%}
  {%- endfor -%}
  {{ found.versions }}
