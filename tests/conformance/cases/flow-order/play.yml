# Each order of hosts, seen through throttle.
- hosts: all
  gather_facts: false
  order: sorted
  tasks: &log
    - shell: echo "{{ inventory_hostname }} {{ ansible_play_hosts_all | join }} {{ ansible_play_batch | join }}" >> {{ out }}/log
      throttle: 1

- hosts: all
  gather_facts: false
  order: reverse_inventory
  tasks: *log
