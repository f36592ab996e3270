- hosts: all
  gather_facts: false
  tasks:
    - name: Edit the table
      ansible.posix.mount: "{{ item }}"
      loop:
        - { state: present, path: /srv/m/spaced, src: /dev/a, fstype: ext4 }
        - { state: present, path: /srv/m/short, src: /dev/a, fstype: ext4 }
        - { state: present, path: /srv/m/twice, src: /dev/c, fstype: xfs, opts: ro, boot: false, dump: 1, passno: 2 }
        - { state: present, name: '/srv/m/a b&c\d', src: "//server/my share", fstype: cifs, opts: "password=secret", opts_no_log: true }
        - { state: present, path: none, src: /swap4, fstype: swap, opts: "sw,noauto", boot: false }
        - { state: absent, path: none, src: /swap1 }
        - { state: absent, path: swap, fstype: swap }
        - { state: absent_from_fstab, path: /srv/m/dropped }
      register: edited

    - name: Mount and unmount
      ansible.posix.mount: "{{ item }}"
      loop:
        - { state: mounted, path: /srv/m/new/deep er, src: tmpfs, fstype: tmpfs, opts: "size=1m,mode=700" }
        - { state: mounted, path: /srv/m/tuned, src: tmpfs, fstype: tmpfs, opts: size=2m }
        - { state: mounted, path: /srv/m/bound, src: /srv/m/one, fstype: none, opts: bind }
        - { state: absent, path: /srv/m/gone }
        - { state: absent, path: /srv/m/other }
        - { state: unmounted, path: /srv/m/loose }
        - { state: remounted, path: /srv/m/again, opts: ro }
        - { state: ephemeral, path: /srv/m/brief, src: brief, fstype: tmpfs, opts: size=3m }
      register: mounted

    - name: Keep a backup of another table
      ansible.posix.mount: { state: mounted, path: /srv/m/own, src: own, fstype: tmpfs, opts: size=1m, fstab: /srv/m/own.fstab, backup: true }
      register: own

    - name: Fail
      ansible.posix.mount: "{{ item }}"
      loop:
        - { state: mounted, path: /srv/m/no/device, src: /dev/none, fstype: ext4 }
        - { state: ephemeral, path: /srv/m/other, src: brief, fstype: tmpfs }
        - { state: remounted, path: /srv/m/again, opts: nonsense }
        - { state: absent, path: /srv/m/full }
        - { state: present, path: /srv/m/a }
      register: refused
      ignore_errors: true

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in edited.results + mounted.results + refused.results + [{'backup_file': own.backup_file is search('own.fstab.*~')}] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        shown: [changed, failed, backup_file, boot, dump, fstab, fstype, name, opts, passno, src]
      delegate_to: localhost
      check_mode: false
