- hosts: all
  gather_facts: false
  tasks:
    - name: Manage rules and chains
      iptables: "{{ item }}"
      register: good
      loop:
        - { chain: INPUT, protocol: tcp, destination_ports: [80, "443"], ctstate: [NEW, ESTABLISHED], jump: ACCEPT, comment: "-web $(x)", ip_version: both }
        - { chain: INPUT, protocol: tcp, source: "!10.0.0.0/8", in_interface: eth9, tcp_flags: { flags: [ACK, RST], flags_set: [RST] }, reject_with: tcp-reset, action: insert, rule_num: 2, wait: 5 }
        - { chain: INPUT, protocol: icmp, icmp_type: echo-request, limit: 2/second, limit_burst: 9, src_range: 10.0.0.1-10.0.0.9, jump: ACCEPT }
        - { chain: PREROUTING, table: nat, protocol: tcp, destination_port: 81, jump: DNAT, to_destination: "10.0.0.1:80" }
        - { chain: INPUT, protocol: tcp, destination_port: 23, jump: DROP, state: absent }
        - { chain: BARE, chain_management: true }
        - { chain: EMPTY, chain_management: true, state: absent }
        - { chain: FORWARD, policy: DROP }
        - { chain: FULL, flush: true }

    - name: Give bad arguments
      iptables: "{{ item }}"
      ignore_errors: true
      loop:
        - { chain: INPUT, protocol: nothing, jump: DROP }

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in good.results %}
          {{ result | dict2items | rejectattr('key', 'in', hidden) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        hidden: [item, ansible_facts, ansible_loop_var, deprecations, exception, failed, invocation, warnings]
      delegate_to: localhost
      check_mode: false
