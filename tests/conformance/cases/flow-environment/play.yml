# environment from the play, blocks and tasks adds up; lists, templates and numbers.
- hosts: localhost
  gather_facts: false
  vars: {extra: {C: from-variable}}
  environment: {A: play, B: play}
  tasks:
    - environment: [{B: block}, "{{ extra }}"]
      block:
        - shell: echo "$A $B $C $D $E [$F]" >> {{ out }}/{{ inventory_hostname }}
          environment: {D: 5, E: true, F: "{{ omit }}"}
    - shell: echo "$C {{ item }}" >> {{ out }}/{{ inventory_hostname }}
      environment: "{{ extra | combine({'C': item}) }}"
      loop: [looped]
    - shell: echo "{{ lookup('env', 'A') | length }}" >> {{ out }}/{{ inventory_hostname }}
