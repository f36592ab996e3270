- hosts: localhost
  gather_facts: false
  tasks:
    - {set_stats: {data: {a: 1}, aggregate: sometimes, per_host: 3}, register: set}
    - copy: {dest: "{{ out }}/result", content: "{{ set.ansible_stats | to_json(sort_keys=true) }}\n"}
