- hosts: all
  gather_facts: false
  vars:
    whole: {content: text, force: false}
  tasks:
    - copy: {content: old, dest: "{{ out }}/file", mode: "0644"}
    - copy: "{{ whole }} dest={{ out }}/file force={{ omit }}"
    - set_fact: {found: "{{ lookup('csvfile', file='play.yml') }}"}
      ignore_errors: true
    - copy: {content: text, dest: "{{ out }}/file", mode: "0644"}
      vars: {ansible_inject_invocation: "{{ item }}"}
      loop: [true, false]
      register: copied
    - copy:
        content: "{{ copied.results | map(attribute='invocation') | select('defined') | list | length }}"
        dest: "{{ out }}/invocations"
        mode: "0644"
