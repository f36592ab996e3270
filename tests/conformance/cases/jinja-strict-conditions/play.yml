# Conditions that ansible-core 2.21 refuses, and their neighbours that it takes.
- hosts: localhost
  gather_facts: false
  vars: {text: a, number: 1, flag: true, expression: number == 1, nothing: null}
  ignore_errors: true
  tasks:
    - {debug: , register: r1, when: text}
    - {debug: , register: r2, when: number}
    - {debug: , register: r3, when: "{{ flag }}"}
    - {debug: , register: r4, when: "{{ number }} == 1"}
    - {debug: , register: r5, when: "'{{ text }}' == 'a'"}
    - {debug: , register: r6, when: "{{ expression }}"}
    - {debug: , register: r7, when: expression}
    - {debug: , register: r8, when: ""}
    - {debug: , register: r9, when: 1}
    - {debug: , register: ra, when: nothing}
    - {debug: , register: rb, when: []}
    - {debug: , register: rc, when: "yes"}
    - {debug: , register: rd, loop: "[{% for n in [1, 2] %}{{ n }},{% endfor %}]"}
    - {command: {cmd: "true", warn: false}, register: re}
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for name in query('varnames', '^r.$') | sort %}
          {{ name }} {{ lookup('vars', name) is failed }} {{ lookup('vars', name) is skipped }}
          {% endfor %}
