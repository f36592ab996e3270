# assert's and debug's forms.
- hosts: localhost
  gather_facts: false
  vars: {conditions: [1 == 1, 2 == 3], name_of: conditions}
  ignore_errors: true
  tasks:
    - {assert: {that: [true, 1 > 2], fail_msg: [a, b]}, register: r1}
    - {assert: {that: "{{ conditions }}"}, register: r2}
    - {assert: {that: "{{ item }}", success_msg: fine, quiet: true}, loop: [1 == 1], register: r3}
    - {assert: that=false msg=custom, register: r4}
    - {debug: {var: "{{ name_of }}"}, register: r5}
    - {debug: {var: absent}, register: r6}
    - {debug: {msg: null}, register: r7}
    - {fail: {msg: {a: 1}}, register: r8}
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ r1.assertion }} {{ r1.msg }} {{ r2.assertion | default('-') }} {{ r3.results[0].msg }} {{ r4.msg }} {{ r4.assertion }}
          {{ r5.conditions }} {{ r6 is failed }} {{ r7.msg | default('no msg') }} {{ r8.msg }}
