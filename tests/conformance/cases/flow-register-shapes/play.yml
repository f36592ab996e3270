# What skipped tasks, empty loops and includes register.
- hosts: localhost
  gather_facts: false
  tasks:
    - {debug: , when: [true, 1 == 2], register: r1}
    - {debug: , loop: [], register: r2}
    - {debug: {msg: x, verbosity: 3}, register: r3}
    - {set_fact: {a: 1}, register: r4}
    - {assert: {that: true}, register: r5}
    - {debug: {var: r4.changed}, register: r6}
    - {debug: , loop: "{{ absent }}", when: absent is defined, register: r7}
    - {debug: {msg: x}, no_log: true, register: r8}
    - {ping: , register: r9}
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for r in [r1, r2, r3, r4, r5, r6, r7, r8, r9] %}
          {{ r | to_json(sort_keys=true) }}
          {% endfor %}
