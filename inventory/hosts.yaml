# An example fleet at two sites, São Paulo and Franca. Names under .example never resolve:
# replace them with your own.
all:
  vars:
    ansible_user: root
    common_timezone: America/Sao_Paulo
  children:
    routers:
      vars:
        ansible_user: vyos
        ansible_connection: ansible.netcommon.network_cli
        ansible_network_os: vyos.vyos.vyos
      hosts:
        router-sp.example:
          router_host_names: {app.example: 192.0.2.20}
          router_forwards:
            - {rule: 100, name: Traefik, port: 80, to: 192.0.2.20}
            - {rule: 101, name: Traefik with TLS, port: 443, to: 192.0.2.20}
        router-franca.example:

    servers:
      hosts:
        backup.example:
      children:
        # These run the application, behind Traefik.
        apps:
          hosts:
            apps.example:
          vars:
            traefik_routes:
              - {name: app, host: app.example, servers: ["http://127.0.0.1:8080"]}

    proxmox:
      children:
        proxmox_sp:
          hosts:
            pve-sp-1.example:
              gpu_model: RTX 3090
            pve-sp-2.example:
              gpu_model: Tesla P40
            pve-sp-3.example:
        proxmox_franca:
          hosts:
            pve-franca-1.example:
              gpu_model: RTX 3060
            pve-franca-2.example:

    # The Proxmox nodes that also hold replicated storage.
    linstor_sp:
      vars:
        linstor_role: satellite
        linstor_interface: eno2
        linstor_nvme_devices: [/dev/disk/by-id/nvme-EXAMPLE]
      hosts:
        pve-sp-1.example:
          linstor_role: controller_primary
          linstor_ip: 192.0.2.11
        pve-sp-2.example:
          linstor_ip: 192.0.2.12
        pve-sp-3.example:
          linstor_ip: 192.0.2.13
