# The delegate's connection variables are rendered with its own variables.
- hosts: web
  gather_facts: false
  tasks:
    - shell: echo "{{ colour }} {{ ansible_connection }}" >> {{ out }}/{{ inventory_hostname }}
      delegate_to: other
    - {ping: , delegate_to: gone, ignore_unreachable: true}
    - {ping: , delegate_to: "{{ absent | default(omit) }}"}
    - {debug: , delegate_to: "{{ absent }}", when: false, ignore_errors: true}
    - {debug: , delegate_to: "{{ absent }}", ignore_errors: true}

- hosts: gone
  gather_facts: false
  tasks:
    - shell: echo "keyword under variable" >> {{ out }}/{{ inventory_hostname }}
      connection: local
    - shell: echo "delegated" >> {{ out }}/{{ inventory_hostname }}
      delegate_to: 127.0.0.1
