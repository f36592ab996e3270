# Keywords from templates, omit, and what a wrong value does.
- hosts: localhost
  gather_facts: false
  vars: {yes_text: "yes", tries: "1"}
  tasks:
    - {fail: , ignore_errors: "{{ yes_text }}"}
    - ignore_errors: true
      block:
        - {fail: , ignore_errors: "{{ absent | default(omit) }}"}
        - {command: "false", retries: "{{ tries }}", delay: "{{ 0 }}", register: retried}
        - {command: "true", check_mode: "{{ yes_text }}", register: checked}
        - {command: "true", become: maybe, register: wrong}
        - {command: "true", when: false, become: "{{ absent }}", retries: "{{ absent }}", delegate_to: localhost}
        - {name: "{{ absent }}", debug: }
    - shell: echo "{{ retried.attempts }} {{ checked is skipped }} {{ wrong is failed }}" >> {{ out }}/{{ inventory_hostname }}
