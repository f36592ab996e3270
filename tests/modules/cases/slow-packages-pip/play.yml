- hosts: all
  gather_facts: false
  environment: { PIP_DISABLE_PIP_VERSION_CHECK: "1" }
  tasks:
    - name: Install within bounds
      pip: { name: "T-One>=0.5,<2", break_system_packages: true }
      register: bounded

    - name: Upgrade
      pip: { name: t_two, state: latest, break_system_packages: true, executable: pip3 }

    - name: Remove
      pip: { name: t_old, state: absent, break_system_packages: true }

    - name: Install from a file into a new environment
      pip:
        requirements: requirements.txt
        chdir: /srv
        virtualenv: /opt/env
        virtualenv_command: python3 -m venv
        umask: "0027"
      register: listed

    - name: Install an unknown package
      pip: { name: t_nope, break_system_packages: true }
      ignore_errors: true

    - name: Ask for a version and the latest
      pip: { name: t_one, version: "1", state: latest }
      ignore_errors: true
      register: both

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in [bounded] %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
          {% for result in [both] %}
          {{ result.msg | default('no message') | trim }}
          {% endfor %}
          {{ 'Successfully installed' in listed.stdout | default('') }}
      vars:
        shown: [changed]
      delegate_to: localhost
      check_mode: false
