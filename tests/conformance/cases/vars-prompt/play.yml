# Without a terminal a prompt takes its default; an extra variable is not asked for.
- hosts: localhost
  gather_facts: false
  vars: {base: x, asked: play}
  vars_prompt:
    - {name: asked, prompt: Which, default: "{{ base }}y", private: false}
    - {name: given, default: unused}
    - {name: bare}
    - {name: hashed, default: secret, encrypt: sha512_crypt, salt: abcdefgh}
  tasks:
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ asked }} {{ given }} {{ bare | to_json }} {{ hashed }}
