# Forms that ansible-core 2.21 no longer loads.
- import_playbook: "{{ file }}"
