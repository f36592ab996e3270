# refresh_inventory reads the source again and keeps added hosts; reset_connection is harmless.
- hosts: all
  gather_facts: false
  tasks:
    - add_host: {name: added}
    - shell: printf '\n[late]\nb\n' >> {{ inventory_file }}
    - meta: refresh_inventory
    - meta: reset_connection
    - shell: echo "{{ groups.all | sort }} {{ groups.late }}" >> {{ out }}/{{ inventory_hostname }}
