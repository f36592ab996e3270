- hosts: localhost
  gather_facts: false
  module_defaults:
    group/own.tools.all: {data: from the group}
  tasks:
    - {ping: , register: answer}
    - copy: {dest: "{{ out }}/result", content: "{{ answer.ping }}\n"}
