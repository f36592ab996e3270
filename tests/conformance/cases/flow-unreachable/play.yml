# An unreachable host gets no rescue and no always, leaves later plays, and decides the exit code.
- hosts: all
  gather_facts: false
  tasks:
    - {ping: , ignore_unreachable: true, register: tried}
    - block:
        - {ping: , ignore_errors: true}
        - {fail: , when: inventory_hostname == 'failing'}
      always:
        - debug: {msg: .}

- hosts: all
  gather_facts: false
  tasks:
    - shell: echo "{{ ansible_play_hosts }} {{ ansible_play_hosts_all }} {{ hostvars.gone.tried is unreachable }}" >> {{ out }}/{{ inventory_hostname }}
