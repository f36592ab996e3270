- hosts: all
  serial: 1
  gather_facts: false
  tasks:
    - copy: { content: "{{ release }}\n", dest: /etc/release }
      notify: Restart
    - shell: echo {{ inventory_hostname }} task >>{{ log }}
      delegate_to: localhost
    - command: test {{ inventory_hostname }} != {{ broken }}
  handlers:
    - name: Restart
      shell: echo {{ inventory_hostname }} handler >>{{ log }}
      delegate_to: localhost
