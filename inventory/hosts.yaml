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
      hosts:
        router-sp.example:
        router-franca.example:

    servers:
      hosts:
        apps.example:
        backup.example:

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
      hosts:
        pve-sp-1.example:
        pve-sp-2.example:
        pve-sp-3.example:
