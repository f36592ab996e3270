- hosts: all
  gather_facts: false
  tasks:
    - name: Add a group
      group: { name: web, gid: 2000 }
      register: added

    - name: Remove a group
      group: { name: retired, state: absent }

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          added: {{ added.changed }} {{ added.gid | default('no gid') }}
      delegate_to: localhost
      check_mode: false
