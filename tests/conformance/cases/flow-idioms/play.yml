# Idioms from real roles that cross loops, facts, hostvars and delegation.
- hosts: all
  gather_facts: false
  vars:
    apps:
      web: {port: 80, "{{ inventory_hostname }}_only": true}
      db: {port: "{{ apps.web.port + 1 }}"}
    checks: [apps.web.port == 80, apps.db.port > 80]
  tasks:
    - set_fact: {token: "t-{{ inventory_hostname }}"}
    - set_fact:
        peers: "{{ peers | default({}) | combine({item: hostvars[item].token}) }}"
      loop: "{{ ansible_play_hosts | difference([inventory_hostname]) }}"
    - assert: {that: "{{ item }}"}
      loop: "{{ checks }}"
    - shell: echo "{{ item.key }}={{ item.value.port }} {{ peers }}" >> {{ out }}/{{ inventory_hostname }}
      with_dict: "{{ apps }}"
      when: item.value.port is number
    - command: echo {{ item }}
      loop: "{{ range(2) | list }}"
      register: echoed
      changed_when: echoed.stdout == '1'
      delegate_to: "{{ groups.all | first }}"
    - shell: echo "{{ item.item }}" >> {{ out }}/{{ inventory_hostname }}
      loop: "{{ echoed.results }}"
      when: item is changed
