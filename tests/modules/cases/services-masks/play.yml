- hosts: all
  gather_facts: false
  tasks:
    - name: Mask
      systemd: { name: t-masked, masked: true, enabled: false, state: stopped }
      register: masked

    - name: Start a masked unit
      systemd: { name: t-masked, state: started }
      ignore_errors: true
      register: barred

    - name: Unmask
      systemd: { name: t-unmasked, masked: false, enabled: true, state: started }

    - name: Mask a unit that does not exist
      systemd: { name: t-never, masked: true }

    - name: Reload systemd
      systemd: { daemon-reload: true }
      register: daemon

    - name: Stop an unknown unit
      service: { name: t-nope, state: stopped }
      ignore_errors: true
      register: unknown

    - name: Start a unit that fails
      systemd: { name: t-fails, state: started }
      ignore_errors: true
      register: fails

    - name: Stop a unit that cannot be loaded
      systemd: { name: t-broken, state: stopped }
      ignore_errors: true
      register: broken

    - name: Name a pattern
      systemd: { name: t-*, state: started }
      ignore_errors: true
      register: pattern

    - name: Name nothing
      systemd: { state: started }
      ignore_errors: true
      register: nameless

    - name: Set the time zone
      community.general.timezone: { name: Europe/Paris, hwclock: UTC }
      register: zone

    - name: Set an unknown time zone
      community.general.timezone: { name: Europe/Nope }
      ignore_errors: true
      register: nowhere

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [masked, daemon] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
          {% for result in [barred, unknown, fails, broken, pattern, nameless, nowhere] %}
          {{ result.msg | default('no message') | trim }}
          {% endfor %}
          {{ daemon.status }}
          {{ zone.diff | to_json(sort_keys=true) }}
      vars:
        shown: [changed, name, state, enabled]
      delegate_to: localhost
      check_mode: false
