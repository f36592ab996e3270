# Later items see the facts and the result of earlier ones; a failed loop sets no facts.
- hosts: localhost
  gather_facts: false
  tasks:
    - set_fact: {total: "{{ total | default(0) + item }}"}
      loop: [1, 2, 3]
    - debug: {msg: "{{ item }} after {{ previous.msg | default('nothing') }}"}
      loop: [a, b]
      register: previous
    - set_fact: {partial: "{{ item.value }}"}
      loop: [{value: 1}, {}]
      ignore_errors: true
    - debug: {msg: "{{ doubled }}"}
      vars: {doubled: "{{ item * 2 }}"}
      loop: [4]
      register: with_vars
    - shell: echo "{{ total }} {{ previous.results[1].msg }} {{ partial | default('unset') }} {{ with_vars.results[0].msg }}" >> {{ out }}/{{ inventory_hostname }}
