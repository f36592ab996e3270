- name: Commit and save the router's configuration
  vyos.vyos.vyos_config:
    lines: "{{ lookup('ansible.builtin.template', 'commands.j2').splitlines() | select + router_commands }}"
    # Otherwise Ansible would send the template's `delete` and leave out the `set` after it.
    match: none
    comment: configured by the role vyos-router
    save: true
