# What the fleet should look like every day. Nothing here upgrades a release or reboots: playbooks/proxmox/ does that.

# The routers get none of this: VyOS writes these files from its own configuration.
- name: Give every Debian machine the same base
  hosts: servers:proxmox
  become: true
  roles:
    - role: common
      tags: [common]

- name: Install NVIDIA's driver
  hosts: servers:proxmox
  become: true
  gather_facts: false
  tasks:
    - name: Install the driver, where there is a card
      ansible.builtin.import_role:
        name: nvidia-driver
        tasks_from: without-reboot.yaml
      tags: [nvidia]

- name: Set up replicated storage
  hosts: servers:proxmox
  become: true
  gather_facts: false
  # The hosts depend on each other, and a refused disk should stop all of them.
  any_errors_fatal: true
  roles:
    - role: linstor
      tags: [linstor]

- name: Run the application behind Traefik
  hosts: apps
  become: true
  roles:
    - role: docker
      tags: [docker]
    - role: compose-deploy
      tags: [app]
    - role: traefik
      tags: [traefik]

# Last, so that a port is forwarded only when Traefik listens there.
- name: Configure the routers
  ansible.builtin.import_playbook: routers.yaml
