# Lists of conditions, the keys that they leave, and conditions that cannot be judged.
- hosts: localhost
  gather_facts: false
  tasks:
    - {command: "false", register: r1, failed_when: [r1.rc != 0, r1.stderr != ''], changed_when: [true, r1.rc == 1]}
    - {debug: {msg: .}, register: r2, failed_when: true, ignore_errors: true}
    - {debug: {msg: .}, register: r3, changed_when: absent, ignore_errors: true}
    - {debug: {msg: "{{ absent }}"}, register: r4, failed_when: false, ignore_errors: true}
    - {fail: , register: r5, failed_when: false}
    - {file: {}, register: r6, failed_when: false}
    - {set_fact: {kept: 1}, failed_when: kept == 1, ignore_errors: true, register: r7}
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for r in [r1, r2, r3, r4, r5, r6, r7] %}
          {{ r.changed }} {{ r.failed }} {{ r.failed_when_result | default('-') }}
          {% endfor %}
          {{ kept is defined }}
