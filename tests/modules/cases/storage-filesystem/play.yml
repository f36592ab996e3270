- hosts: all
  gather_facts: false
  tasks:
    - name: Make, change, wipe or refuse to
      community.general.filesystem: "{{ item | combine({'dev': '/srv/images/' ~ item.dev}) }}"
      loop:
        - { dev: new one, fstype: ext4, opts: -L data }
        - { dev: fat, type: vfat }
        - { dev: used, fstype: ext2 }
        - { dev: used, fstype: ext4 }
        - { dev: forced, fstype: ext3, force: true, uuid: 22222222-2222-2222-2222-222222222222 }
        - { dev: same, fstype: ext2, force: true }
        - { dev: grown, fstype: ext2, resizefs: true, force: true }
        - { dev: wiped, state: absent }
        - { dev: none, fstype: ext4 }
        - { dev: used }
      register: made
      ignore_errors: true

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in made.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }} {{ result.msg | default('') | regex_search('.*(already|not found|missing).*') or '' }}
          {% endfor %}
      vars:
        shown: [changed, failed, rc]
      delegate_to: localhost
      check_mode: false
