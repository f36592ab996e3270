- hosts: all
  gather_facts: false
  vars: {ansible_pipelining: true}
  tasks:
    - name: Describe and change disks
      community.general.parted: "{{ item | combine({'device': '/srv/disks/' ~ item.device}) }}"
      loop:
        - { device: blank }
        - { device: shown, unit: compact }
        - { device: shown, unit: KB, unit_preserve_case: true }
        - { device: shown, unit: chs, unit_preserve_case: true }
        - { device: shown, unit: cyl }
        - { device: new mbr, state: present, number: 1, part_end: 10MiB, fs_type: fat32, flags: [boot], unit: s }
        - { device: new mbr, state: present, number: 2, part_start: -10MiB, align: undefined, unit: "%" }
        - { device: new-gpt, state: present, number: 1, label: gpt, name: "it's EFI", part_start: 1MiB, part_end: 50%, flags: [esp] }
        - { device: marked, state: present, number: 1, flags: [boot], part_end: 12MiB }
        - { device: marked, state: absent, number: 2 }
        - { device: grown, state: present, number: 1, label: gpt, resize: true, part_end: 12MiB, name: other, unit: MiB }
        - { device: grown, state: present, number: 2, label: gpt, resize: true, part_end: 47MiB, unit: MiB }
        - { device: relabelled, state: present, number: 1, label: gpt, part_end: 20MB, align: minimal }
        - { device: logical, state: present, number: 6, part_type: logical, part_start: 10MiB, part_end: 20MiB }
        - { device: shown, state: present, number: 2, label: gpt, resize: true, part_end: 20MiB }
        - { device: shown, state: present, number: 3, label: gpt, part_start: 3MiB, part_end: 4MiB }
        - { device: shown, state: present, number: 3, label: gpt, part_end: 4mib }
        - { device: shown, state: absent }
        - { device: missing }
      register: done
      ignore_errors: true

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in done.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }} {{ result.script | default([]) | sort | join(' ') }}
          {% endfor %}
      vars:
        shown: [changed, failed, disk, partitions]
      delegate_to: localhost
      check_mode: false
