# The address filters that inventories lean on.
- hosts: localhost
  gather_facts: false
  vars: {net: 192.0.2.64/26}
  tasks:
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for query in ['address', 'network', 'broadcast', 'prefix', 'size', 'first_usable', 'last_usable', 'range_usable', 'revdns', '3', '-1'] %}
          {{ query }} {{ net | ansible.utils.ipaddr(query) }} {{ '2001:db8::5/64' | ansible.utils.ipaddr(query) }}
          {% endfor %}
          {{ net | ansible.utils.nthhost(5) }} {{ '192.0.2.1' | ansible.utils.ipmath(300) }} {{ net | ansible.utils.ipsubnet(28, 1) }}
          {{ ['::1', '192.0.2.1', 'name'] | ansible.utils.ipwrap }} {{ '192.0.2.70' | ansible.utils.ipaddr(net) }}
