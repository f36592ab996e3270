- hosts: all
  gather_facts: false
  tasks:
    - name: Make, grow and wipe file systems
      community.general.filesystem: "{{ item }}"
      loop:
        - { dev: /dev/nvme0n1, fstype: ext4, opts: -L web }
        - { dev: /dev/nvme1n1, fstype: xfs }
        - { dev: /dev/data/grown, fstype: ext4, resizefs: true }
        - { dev: /dev/data/wiped, state: absent }
      register: made

    - name: Refuse a disk that LVM uses
      community.general.filesystem: { dev: /dev/nvme2n1, fstype: ext4 }
      register: refused
      ignore_errors: true

    - name: Mount them
      ansible.posix.mount: "{{ item }}"
      loop:
        - { state: mounted, path: /srv/web, src: LABEL=web, fstype: ext4, opts: noatime }
        - { state: mounted, path: /srv/large, src: /dev/nvme1n1, fstype: xfs }
        - { state: ephemeral, path: /srv/grown, src: /dev/data/grown, fstype: ext4, opts: ro }
      register: mounted

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in made.results + [refused] + mounted.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        shown: [changed, failed, fstype, name, opts, src]
      delegate_to: localhost
      check_mode: false
