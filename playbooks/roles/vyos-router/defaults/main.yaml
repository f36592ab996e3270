# For VyOS 1.4 and later. What is left empty here stays as it is on the router.
router_time_zone: "{{ common_timezone | default('') }}"

# The router's own name servers. Any others are removed.
router_name_servers: []

# Names that the router resolves by itself, each with its address.
#   app.example: 192.0.2.20
router_host_names: {}

# Ports of `router_wan_interface` that lead to a machine behind the router, such as Traefik's. Each takes over the destination
# NAT rule of its number, and may have a `protocol` (tcp) and a `to_port` (the same). The firewall is not opened for them.
#   - {rule: 100, name: Traefik, port: 443, to: 192.0.2.20}
router_forwards: []
router_wan_interface: eth0

# More `set` and `delete` commands, for the same commit. What is taken out of these settings is not removed from the router:
# put a `delete` for it here.
router_commands: []
