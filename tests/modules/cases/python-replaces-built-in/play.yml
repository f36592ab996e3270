- hosts: all
  gather_facts: false
  tasks:
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ 'a b' | quote }} {{ ['a b'] | map('quote') | first }} {{ 'a b' | ansible.builtin.quote }}
          {{ 'a' | upper }} {{ 'A' | lower }}
          {{ '~/a' is abs }} {{ '~/a' is ansible.builtin.abs }}
          {{ lookup('env', 'UNSET') }} [{{ lookup('ansible.builtin.env', 'UNSET') }}]
      delegate_to: localhost
      check_mode: false
