# Filters on text.
- hosts: localhost
  gather_facts: false
  vars: {lines: "one\n\ntwo"}
  tasks:
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ lines | comment }}
          {{ lines | comment('c') }}
          {{ 'x' | comment(decoration='; ', prefix='', postfix='') }}
          {{ lines | indent(2, true) }}|{{ lines | indent(2, blank=true) }}
          {{ "it's" | quote }} {{ 'a.b*' | regex_escape }} {{ 'a b  c' | split }} {{ 'hello big world' | title | wordwrap(9) }}
          {{ 'hello big world' | truncate(11, leeway=0) }} [{{ 'a' | center(4) }}] {{ '<b>&' | e }} {{ '%05.1f|%-3s|' | format(2, 'a') }}
