# The password lookup makes a password once and reads it back.
- hosts: localhost
  gather_facts: false
  tasks:
    - set_fact:
        made: "{{ lookup('password', 'store/secret length=9 chars=digits') }}"
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ made is match('^[0-9]{9}$') }} {{ made == lookup('password', 'store/secret') }} {{ lookup('password', 'known') }}
          {{ lookup('password', '/dev/null', seed='web01', length=8) }} {{ lookup('password', 'known', encrypt='sha512_crypt') }}
