# The address filters and tests of ansible.utils.
addresses: [10.1.2.3, 16909060, "::ffff:1.2.3.4", "fe80::1", "::1.2.3.4", "2002:102:304::1"]
networks: [10.1.2.3/24, 10.1.2.0/24, 10.1.2.255/24, 10.1.2.0/31, 10.1.2.1/31, 10.1.2.1/30, 10.1.2.3/30, 8.8.8.8/32, 128.0.0.0/1,
  "2001:db8::5/64", "2a00::/64"]
spellings: [x, null, "", true, 0, 5, "5", 5/24, 1.2.3.4/255.255.0.0, 1.2.3.4/0.0.0.255, 1.2.3.4/255.0.255.0, 1.2/16, 1.2.3, 01.2.3.4, " 1.2.3.4",
  "2001:DB8:0::1", "1:0:0:2:0:0:0:3", "1:0:2:3:4:5:6:7", "fe80::1%eth0", 4294967296, 1.2.3.4/33, [1.1.1.1]]
special: [127.0.0.1, 169.254.1.1, 224.0.0.1, 100.64.0.1, 192.0.2.1, 240.0.0.1, 0.0.0.0, 255.255.255.0, 0.0.0.255, 198.18.0.1, 192.0.0.9,
  172.16.0.1, 172.32.0.1, 128.0.0.0, 252.0.0.0, 254.0.0.0, 1.255.255.255, 3.255.255.255, "::1", "::", "fc00::1", "fec0::1", "ff02::1", "2002::1", "64:ff9b::1", "2001::1", "100::1", "4000::1",
  "::ffff:8.8.8.8", 10.0.0.0/8, 10.0.0.1/8, "2a00::/64", text]
parts: ["", address, address/prefix, bool, broadcast, cidr, host, hostmask, ip/prefix, ip_netmask, net, netmask, network, network_netmask,
  network_wildcard, prefix, size, size_usable, subnet, type, version]
conversions: [ipv4, ipv6, revdns, wrap, 6to4, "0", 1, "-1", 300, 10.1.2.0/24]
macs: ["1A:2b:3c:4d:5e:0f", 1a2b.3c4d.5e0f, 1a-2b-3c-4d-5e-f, 1a2b3c4d5e0f, "1a2b3c:4d5e0f"]
templates: !unsafe |
  {{ [spellings | ipaddr, spellings | ipv4, spellings | ipv6] }}
  {{ ['' | ipaddr, true | ipaddr, 'x' | ipaddr('nope'), 'x' | ipaddr('bool'), '::1' | ipv4, '1.2.3.4' | ipaddr(version=6)] }}
  {% for query in parts %}{{ query }} {{ addresses | map('ipaddr', query) }} {% endfor %}
  {% for query in parts %}{{ query }} {{ networks | map('ipaddr', query) }} {% endfor %}
  {% for query in conversions %}{{ query }} {{ addresses | map('ipaddr', query) }} {% endfor %}
  {% for query in conversions %}{{ query }} {{ networks | map('ipaddr', query) }} {% endfor %}
  {% for query in ['first_usable', 'last_usable', 'next_usable', 'previous_usable', 'range_usable', 'int'] %}{{ networks | map('ipaddr', query) }}{% endfor %}
  {% for query in ['private', 'public', 'loopback', 'link-local', 'multicast', 'unicast'] %}{{ query }} {{ special | ipaddr(query) }} {% endfor %}
  {{ [networks[4:6] | ipaddr('peer'), addresses[:3] | ipaddr('int')] }}
  {{ '10.1.2.3/24' | ipaddr('peer') }}
  {{ '10.1.2.3' | ipaddr('first_usable') }}
  {{ '10.1.2.3' | ipaddr('nope') }}
  {{ none | ipaddr }}
  {{ [(addresses + networks + ['x', 'a:b']) | ansible.utils.ipwrap, 'x' | ansible.utils.ipwrap, '::1' | ansible.utils.ipwrap] }}
  {{ [(addresses[:1] + networks + ['x']) | map('ansible.utils.ipsubnet'), networks | map('ansible.utils.ipsubnet', 26, 1)] }}
  {% for index in [0, 5, -1, 99] %}{{ ['1.2.0.0/16', '1.2.144.5', '1.2.144.5/24', '2a00::/16'] | map('ansible.utils.ipsubnet', 20, index) }}{% endfor %}
  {{ [['1.2.0.0/16', '1.2.144.5', '1.2.144.5/16', '1.2.0.0/20'] | map('ansible.utils.ipsubnet', 20), '1.2.0.0/16' | ansible.utils.ipsubnet(8, 0), '1.2.0.0/16' | ansible.utils.ipsubnet(33, 0)] }}
  {{ ['1.2.3.0/24' | ansible.utils.ipsubnet(33), '1.2.3.4/24' | ansible.utils.ipsubnet(24)] }}
  {{ ['1.2.144.5', '1.2.3.0/24'] | map('ansible.utils.ipsubnet', '1.2.0.0/16') }}
  {{ '1.3.3.0/24' | ansible.utils.ipsubnet('1.2.0.0/16') }}
  {{ '1.2.0.0/16' | ansible.utils.ipsubnet(8) }}
  {{ [networks | map('ansible.utils.ipmath', 300), '1.2.3.4' | ansible.utils.ipmath('-5')] }}
  {{ '255.255.255.255' | ansible.utils.ipmath(1) }}
  {% for index in [0, 1, '-1', 256] %}{{ (networks + ['1.2.3.4', 'x']) | map('ansible.utils.nthhost', index) }}{% endfor %}
  {% for name in ['next', 'previous'] %}{{ (networks + ['1.2.3.4', 'x']) | map('ansible.utils.' ~ name ~ '_nth_usable', 1) }}{% endfor %}
  {% for inner in ['10.1.2.0', '10.1.2.1', '10.1.2.4/30', '8.8.8.8', 'x'] %}{{ networks[:9] | map('ansible.utils.network_in_usable', inner) }}{{ networks[:9] | map('ansible.utils.network_in_network', inner) }}{% endfor %}
  {{ (networks + ['x']) | ansible.utils.reduce_on_network('10.1.2.0/25') }}
  {{ [['1.2.3.4', '1.2.3.5', '::1', '1.2.4.0/24', '1.2.5.9/24', '1.2.3.6/31', '9.0.0.1/8'] | ansible.utils.cidr_merge, networks | ansible.utils.cidr_merge] }}
  {{ [['1.2.3.4', '1.2.5.9/24'], ['1.2.3.4/24'], []] | map('ansible.utils.cidr_merge', 'span') }}
  {{ ['1.2.3.254' | ansible.utils.ip4_hex, '1.2.3.4' | ansible.utils.ip4_hex(':'), '1.2.3.0/30' | ansible.utils.usable_range, '1.2.3.4' | ansible.utils.usable_range] }}
  {% for form in ['expand', 'compress', 'x509'] %}{{ '1:02::3' | ansible.utils.ipv6form(form) }} {% endfor %}
  {{ ['fd00::/64', 'fd00::5/64', '1.2.3.0/24'] | map('ansible.utils.slaac', macs[0]) }}
  {% for query in ['', 'bare', 'bool', 'int', 'cisco', 'eui48', 'linux', 'pgsql', 'unix', 'win'] %}{{ macs | map('ansible.utils.hwaddr', query) }}{% endfor %}
  {{ ['x' | ansible.utils.hwaddr, 'x' | ansible.utils.macaddr('bool'), (macs + ['x']) | select('ansible.utils.mac')] }}
  {{ 'x' | ansible.utils.macaddr('linux') }}
  {% for name in ['ip', 'ip_address', 'ipv4', 'ipv4_address', 'ipv4_hostmask', 'ipv4_netmask', 'ipv6', 'ipv6_address'] %}{{ name }} {{ special | select('ansible.utils.' ~ name) }} {% endfor %}
  {% for name in ['ipv6_ipv4_mapped', 'ipv6_sixtofour', 'ipv6_teredo', 'loopback', 'multicast', 'private', 'public', 'reserved', 'unspecified'] %}{{ name }} {{ special | select('ansible.utils.' ~ name) }} {% endfor %}
  {% for name in ['in_network', 'subnet_of', 'supernet_of'] %}{{ (addresses[:1] + networks) | select('ansible.utils.' ~ name, '10.1.2.0/25') }}{% endfor %}
  {% for name in ['in_any_network', 'in_one_network'] %}{{ ['10.1.2.3', '10.9.9.9', '8.8.8.8'] | select('ansible.utils.' ~ name, ['10.0.0.0/8', '10.1.2.0/24']) }}{% endfor %}
