# shellcheck shell=sh disable=SC2154
"${case_file%/*}/../stand-ins/proxmox-api.sh" "$SERVED"
put "$SERVED/api2/.authorization" 'PVEAPIToken=ci@pve!inventory=0000-1111'
# Ansible's plugin is among Python's packages.
export ANSIBLE_COLLECTIONS_SCAN_SYS_PATH=true PROXMOX_TOKEN_SECRET=0000-1111

# show LINE...: the inventory from a source with these options.
show() {
    put pve.proxmox.yml 'plugin: community.proxmox.proxmox' "url: $SERVER/" \
        "user: \"{{ 'ci' }}@pve\"" 'token_id: inventory' "$@"
    try ansible-inventory -i pve.proxmox.yml --graph
    try ansible-inventory -i pve.proxmox.yml --list --yaml
}

show 'want_facts: true' 'qemu_extended_statuses: true' 'want_proxmox_nodes_ansible_host: true' \
    'keyed_groups: [{key: proxmox_tags_parsed, prefix: tag}]' \
    "compose: {address: \"(proxmox_ipconfig0.ip | default(proxmox_net0.ip)).split('/')[0]\"}"
show 'exclude_nodes: true' 'want_post_filter_facts: true' 'group_prefix: G-' 'facts_prefix: F-' \
    'filters: ["F_vmid > 199", "not F_template", "F_snapshots is undefined"]'
show 'compose: {id: proxmox_vmid, one: "1", seen: group_names}' 'groups: {ones: one == 1}' \
    "filters: [\"proxmox_tags == 'db'\"]" 'keyed_groups: [{key: proxmox_status}]'
