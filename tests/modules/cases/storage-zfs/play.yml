- hosts: all
  gather_facts: false
  vars: {ansible_pipelining: true}
  tasks:
    - name: Make, change and destroy datasets
      community.general.zfs: "{{ {'state': 'present'} | combine(item) }}"
      loop:
        - { name: tank/new/a b, extra_zfs_properties: { atime: false, quota: 1.5M, recordsize: 8K, "my:size": 1K, casesensitivity: mixed } }
        - { name: tank/kept, extra_zfs_properties: { quota: "10485760", atime: "off", utf8only: "off" } }
        - { name: tank/kept, extra_zfs_properties: { compression: gzip, "my:note": "it's $new; -x" } }
        - { name: tank/kept/child, extra_zfs_properties: { atime: false, reservation: none } }
        - { name: tank/kept@new, extra_zfs_properties: { "my:count": "5" } }
        - { name: tank/clones/one, origin: tank/kept@base, extra_zfs_properties: { exec: true } }
        - { name: tank/kept@old, state: absent }
        - { name: tank/leaving, state: absent }
        - { name: tank/never, state: absent }
        - { name: tank/kept, extra_zfs_properties: { casesensitivity: mixed } }
        - { name: tank/never@one }
        - { name: tank/kept@two, origin: tank/kept@base }
        - { name: other/data, state: absent }
      register: done
      ignore_errors: true

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in done.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        shown: [changed, failed, name, state, atime, quota, exec]
      delegate_to: localhost
      check_mode: false
