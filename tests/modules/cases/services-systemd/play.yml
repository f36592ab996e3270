- hosts: all
  gather_facts: false
  tasks:
    - name: Enable a unit whose link was removed by hand
      systemd: { name: t-unlinked, enabled: true }

    - name: Start and enable
      systemd_service: { name: t-new, state: started, enabled: true }
      register: started

    - name: Stop and disable
      service: { name: t-old.service, state: stopped, enabled: false }
      register: stopped

    - name: Reload
      service: { name: t-busy, state: reloaded, sleep: 1, daemon_reload: true }
      register: reloaded

    - name: Restart
      systemd: { unit: t-busy, state: restarted }
      register: restarted

    - name: Enable by an alias
      systemd: { name: t-alias, enabled: true, state: started }

    - name: Enable a static unit
      systemd: { name: t-static, enabled: true }

    - name: Enable an indirect unit
      systemd: { name: t-indirect, enabled: true }

    - name: Enable for good what is enabled until reboot
      systemd: { name: t-runtime, enabled: true }

    - name: Enable an instance
      systemd: { name: t-many@a, enabled: true, state: started }

    - name: Look at a template
      systemd: { name: t-many@, masked: false }

    - name: Enable an init script
      systemd: { name: t-script, enabled: true, state: started }

    - name: Start an init script by itself
      service: { name: t-legacy, state: started, enabled: true, use: sysvinit, arguments: now }
      # Ansible asks systemd whether it runs, and so starts it every time.
      changed_when: false

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [started, stopped, reloaded, restarted] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
          {{ started.status.ActiveState }} {{ started.status.Id }}
      vars:
        shown: [changed, name, state, enabled]
      delegate_to: localhost
      check_mode: false
