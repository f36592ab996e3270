- hosts: all
  gather_facts: false
  tasks:
    - name: Keep the name in other systems' files
      hostname: { name: target, use: "{{ item }}" }
      loop: [openrc, redhat, sles]

    - name: Set the name
      hostname: { name: web }
      register: named

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {{ named.name }} {{ named.ansible_facts | to_json(sort_keys=true) }} {{ ansible_facts.hostname }}
      delegate_to: localhost
      check_mode: false
