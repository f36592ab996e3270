lab: {image: plain+iptables+ufw}
tasks:
  - iptables: {chain: INPUT, protocol: tcp, destination_port: "80", jump: ACCEPT, comment: web}
  - again
  - iptables: {chain: FORWARD, policy: DROP}
  - iptables: {chain: MISSING, jump: ACCEPT}
  - iptables: {chain: INPUT, protocol: tcp, destination_port: "80", jump: ACCEPT, comment: web, state: absent}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -S INPUT'
  probe: true
  stdout: |
    -P INPUT ACCEPT
- task: 1
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -C INPUT -p tcp -j ACCEPT --destination-port 80 -m comment --comment web'
  probe: true
  status: 1
  stderr: |
    iptables: Bad rule (does a matching rule exist in that chain?).
- task: 1
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -A INPUT -p tcp -j ACCEPT --destination-port 80 -m comment --comment web'
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -S INPUT'
  probe: true
  stdout: |
    -P INPUT ACCEPT
    -A INPUT -p tcp -m tcp --dport 80 -m comment --comment web -j ACCEPT
- task: 2
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -C INPUT -p tcp -j ACCEPT --destination-port 80 -m comment --comment web'
  probe: true
- task: 3
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -S FORWARD'
  probe: true
  stdout: |
    -P FORWARD ACCEPT
- task: 3
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -P FORWARD DROP'
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -S MISSING'
  probe: true
  status: 1
  stderr: |
    iptables v1.8.9 (nf_tables): chain `MISSING' in table `filter' is incompatible, use 'nft' tool.
- task: 4
  command: '[C] [PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -C MISSING -j ACCEPT'
  probe: true
  status: 1
  stderr: |
    iptables: Bad rule (does a matching rule exist in that chain?).
- task: 4
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -A MISSING -j ACCEPT'
  status: 1
  stderr: |
    iptables: No chain/target/match by that name.
- task: 5
  command: '[PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "…] iptables -t filter -D INPUT -p tcp -j ACCEPT --destination-port 80 -m comment --comment web'
