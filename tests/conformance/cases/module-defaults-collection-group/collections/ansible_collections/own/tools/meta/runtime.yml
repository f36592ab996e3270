action_groups:
  probes:
    - ansible.builtin.ping
  all:
    - metadata: {extend_group: [probes]}
