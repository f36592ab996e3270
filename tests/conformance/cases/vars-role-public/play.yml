# When the variables of included and imported roles reach the rest of the play.
- hosts: localhost
  gather_facts: false
  tasks:
    - &show
      shell: echo "{{ private | default('-') }} {{ public | default('-') }} {{ imported | default('-') }} {{ given | default('-') }} {{ ansible_play_role_names }}" >> {{ out }}/{{ inventory_hostname }}
    - include_role: {name: private}
    - {include_role: {name: public, public: true}, vars: {given: leaked}}
    - {import_role: {name: imported}, vars: {given: leaked}}
    - *show
