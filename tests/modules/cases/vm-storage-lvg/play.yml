- hosts: all
  gather_facts: false
  tasks:
    # Once is enough, and the dry run sees the host as it was set up.
    - when: ansible_check_mode
      block:
        - name: Gather
          setup: { gather_subset: "!all,!min,hardware", gather_timeout: 300 }

        - name: Keep the facts, without LVM's random identifiers
          copy:
            dest: "{{ out }}/facts"
            mode: "0644"
            content: "{{ kept | to_nice_json | regex_replace('(LVM-|lvm-pv-uuid-)[A-Za-z0-9-]+', 'ID') }}\n"
          vars:
            kept:
              lvm: "{{ ansible_facts.lvm }}"
              devices: "{{ ['nvme0n1', 'dm-0', 'loop2'] | map('extract', ansible_facts.devices) }}"
              masters: "{{ ansible_facts.device_links.masters }}"
              mounts: "{{ ansible_facts.mounts | selectattr('mount', 'match', '/srv') }}"
              firmware: "{{ ['bios_vendor', 'form_factor', 'product_name', 'system_vendor'] | map('extract', ansible_facts) }}"
          delegate_to: localhost
          check_mode: false

    - name: Make, change, remove or refuse to
      community.general.lvg: "{{ item }}"
      loop:
        - vg: data
          pvs: /dev/disk/by-id/nvme-QEMU_NVMe_Ctrl_lab-nvme2
          pesize: 8
          vg_options: --addtag fast
          pv_options: --dataalignment 2m
        - { vg: swapped, pvs: [/dev/loop0, /dev/nvme1n1] }
        - { vg: swapped, pvs: /dev/loop0, remove_extra_pvs: false }
        - { vg: small, pvs: /dev/nvme0n1, pvresize: true, state: inactive }
        - { vg: forced, state: absent, force: true }
        - { vg: used, state: absent }
        - { vg: used, reset_vg_uuid: true }
        - { vg: other, pvs: /dev/loop2 }
        - { vg: other, pvs: /dev/none }
        - { vg: other }
      register: groups_changed
      ignore_errors: true

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in groups_changed.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        shown: [changed, failed, rc]
      delegate_to: localhost
      check_mode: false
