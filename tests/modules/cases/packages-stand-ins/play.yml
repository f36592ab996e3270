- hosts: all
  gather_facts: false
  tasks:
    - name: Install with apk
      community.general.apk: { name: [t-new, t-lib] }
      register: installed

    - name: Upgrade with apk
      community.general.apk: { name: t-old, state: latest }
      register: upgraded

    - name: Remove with apk
      community.general.apk: { name: [t-gone, t-never], state: absent }
      # Ansible's check mode fails here, since the package is still there afterwards.
      when: not ansible_check_mode
      register: removed

    - name: Install what apk does not know
      community.general.apk: { name: t-nope }
      ignore_errors: true

    - name: Upgrade all with apk
      community.general.apk: { upgrade: true }
      register: all

    - name: Install a snap
      community.general.snap: { name: t-new, classic: true }
      register: snap

    - name: Change a snap's channel and setting
      community.general.snap: { name: t-edge, channel: edge, options: [colour=red] }
      register: channel

    - name: Disable a snap
      community.general.snap: { name: t-off, state: disabled }
      register: disabled

    - name: Remove a snap
      community.general.snap: { name: [t-gone, t-never], state: absent }
      register: gone

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [installed, upgraded, removed, all, snap, channel, disabled, gone] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        shown: [changed, packages, snaps_installed, snaps_removed, snaps_disabled, options_changed]
      delegate_to: localhost
      check_mode: false
