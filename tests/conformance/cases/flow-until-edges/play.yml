# until with no retries, with a skipped task, and with a condition that cannot be judged.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - {debug: , until: false, retries: 0, delay: 0, register: r1}
    - {command: "true", until: r2.rc == 5, retries: 1, delay: 0, register: r2}
    - {debug: , until: absent, retries: 1, delay: 0, register: r3}
    - {fail: , until: true, retries: 1, delay: 0, register: r4}
    - {debug: , until: [true, r5.attempts == 2], delay: 0, register: r5}
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for r in [r1, r2, r3, r4, r5] %}
          {{ r is failed }} {{ r is skipped }} {{ r.attempts | default('-') }}
          {% endfor %}
      check_mode: false
