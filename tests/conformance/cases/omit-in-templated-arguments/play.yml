- hosts: all
  gather_facts: false
  module_defaults:
    file: {mode: "0701", state: directory}
  vars:
    named:
      path: "{{ out }}/named"
      mode: "{{ omit }}"
      owner: "{{ lookup('pipe', 'echo once >> ' ~ out ~ '/rendered') or omit }}"
  tasks:
    - file: "{{ {'path': out ~ '/whole', 'mode': omit} }}"
    - file: {path: "{{ out }}/beside"}
      args: "{{ {'mode': omit} }}"
    - file: "{{ named }}"
    - file: {path: "{{ out }}/kept"}
