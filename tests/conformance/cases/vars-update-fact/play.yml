- hosts: all
  gather_facts: false
  vars:
    newline: "\n"
    tree: {a: {b: [1, 2], c.d: x, "0": text, 1: number}}
  tasks:
    - include_tasks: one.yml
      loop: [tree.a.b.0, tree.a.b.1, "tree['a'].b[2]", "tree.a.b[-2]", tree.a.b.5, 'tree.a["c.d"]', "tree.a['0']", tree.a.1, tree.a.new, tree.x.y, tree, absent.a]
    - ansible.utils.update_fact:
        updates: [{path: tree.n, value: {}}, {path: tree.n.m, value: [1]}]
      register: both
    - copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {{ seen | join(newline) }}
          {{ both.tree }} {{ tree }}
