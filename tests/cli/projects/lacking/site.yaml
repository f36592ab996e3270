- hosts: all
  tasks:
    - win_ping:
    - cisco.ios.ios_config: {lines: "{{ lines | shout }}"}
    - cisco.ios.ios_config: {lines: "{{ lookup('lastpass', 'router') }}"}
    - own_module: {value: "{{ 1 | acme.tools.double }}"}
