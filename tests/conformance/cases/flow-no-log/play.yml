# no_log changes no registered value, in loops or on failure.
- hosts: localhost
  gather_facts: false
  tasks:
    - {command: "echo {{ item }}", loop: [secret], no_log: "{{ true }}", register: hidden}
    - {fail: {msg: secret}, no_log: true, register: failed_, ignore_errors: true}
    - shell: echo "{{ hidden.results[0].stdout }} {{ hidden.results[0].item }} {{ failed_.msg }}" >> {{ out }}/{{ inventory_hostname }}
