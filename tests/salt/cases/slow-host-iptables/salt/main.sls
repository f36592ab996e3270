own: iptables.chain_present
own-nat: {iptables.chain_present: [table: nat]}
old: iptables.chain_absent
web:
  iptables.append:
    - table: filter
    - chain: own
    - jump: ACCEPT
    - match: [state, comment]
    - comment: Allow HTTP
    - connstate: NEW
    - dport: 80
    - protocol: tcp
    - sport: '1025:65535'
    - save: true
ports: {iptables.append: [chain: own, jump: REJECT, proto: udp, dports: [53, 123], source: '!192.0.2.0/24', reject-with: icmp-host-prohibited]}
first: {iptables.insert: [chain: own, position: 1, jump: LOG, log-prefix: 'seen: ', i: lo, match: 'limit,conntrack', limit: 5/min, ctstate: 'RELATED,ESTABLISHED']}
last: {iptables.insert: [chain: own, position: -1, jump: RETURN, destination: not 192.0.2.1, protocol: tcp, syn: '', save: /tmp/rules]}
many:
  iptables.append:
    - rules:
      - {name: rule2, chain: own, jump: DROP, source: 192.0.2.2}
      - {name: rule3, chain: own, jump: DROP, source: 192.0.2.3}
established: {iptables.append: [chain: own, connstate: ESTABLISHED, comment: "it's fine", jump: ACCEPT, tcp-flags: "SYN,RST SYN", protocol: tcp]}
nat: {iptables.append: [table: nat, chain: own-nat, jump: DNAT, protocol: tcp, dport: 8080, to-destination: '192.0.2.1:80']}
six: {iptables.append: [family: ipv6, chain: FORWARD, jump: DROP, source: '2001:db8::1']}
no-chain: {iptables.append: [chain: nowhere, jump: DROP]}
gone: {iptables.delete: [chain: FORWARD, source: 192.0.2.9, jump: DROP]}
policy: {iptables.set_policy: [chain: FORWARD, policy: DROP, save: true]}
flush: {iptables.flush: [chain: full]}
