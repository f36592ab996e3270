# Unsafe values stay text through variables, loops, facts and includes.
- hosts: localhost
  gather_facts: false
  vars:
    word: expanded
    raw: !unsafe "{{ word }}"
    tree: !unsafe {a: ["{{ word }}"]}
  tasks:
    - set_fact: {copied: "{{ raw }}-{{ word }}"}
    - {include_tasks: show.yml, loop: ["{{ raw }}", "{{ tree.a[0] }}"]}
    - add_host: {name: added, kept: "{{ raw }}"}
    - shell: echo "{{ hostvars.added.kept }}" >> {{ out }}/{{ inventory_hostname }}
