# Loops over things that are no lists, and ignore_errors by item.
- hosts: localhost
  gather_facts: false
  tasks:
    - ignore_errors: true
      block:
        - {debug: , loop: "{{ {'a': 1} }}", register: r1}
        - {debug: , loop: text, register: r2}
        - {debug: , loop: "{{ none }}", register: r3}
        - {debug: , with_items: "{{ none }}", register: r4}
        - {debug: , with_dict: [1], register: r5}
        - {debug: , loop: "{{ absent }}", when: item == 1, register: r6}
        - {debug: , loop: [1, "{{ omit }}"], register: r7}
        - {debug: , with_items: "{{ omit }}", register: r8}
    - block:
        - {fail: , loop: [true, false], ignore_errors: "{{ item }}"}
        - shell: echo "ignored" >> {{ out }}/{{ inventory_hostname }}
      rescue:
        - shell: echo "not ignored" >> {{ out }}/{{ inventory_hostname }}
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for r in [r1, r2, r3, r4, r5, r6, r7, r8] %}
          {{ r is failed }} {{ r is skipped }} {{ r.results | default([]) | length }}
          {% endfor %}
