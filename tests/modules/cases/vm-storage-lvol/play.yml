- hosts: all
  gather_facts: false
  tasks:
    - name: Make, resize, remove or refuse to
      community.general.lvol: "{{ item | combine({'vg': 'vg'}) }}"
      loop:
        - { lv: grown, size: 200m, resizefs: true }
        - { lv: kept, size: 48 }
        - { lv: kept, size: 0.05g, shrink: false }
        - { lv: kept, size: 1%VG }
        - { lv: kept, size: 0, force: true }
        - { lv: kept, size: 100%PVS }
        - { lv: kept, state: absent }
        - { lv: kept, snapshot: before, size: 16 }
        - { lv: shrunk, size: 48, force: true }
        - { lv: retired, state: absent, force: true }
        - { lv: rounded, size: 10 }
        - { lv: tenth, size: 10%VG, pvs: /dev/nvme0n1 }
        - { lv: huge, size: 1t }
        - { lv: unsized }
        - { lv: misspelt, size: 8gb }
        - { thinpool: pool, size: 100%FREE, shrink: false, opts: --chunksize 256k }
        - { thinpool: pool, lv: thin, size: 1T }
        - { thinpool: pool, size: 100%FREE }
      register: volumes
      ignore_errors: true

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in volumes.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        shown: [changed, failed, msg, vg, lv, size, rc]
      delegate_to: localhost
      check_mode: false
