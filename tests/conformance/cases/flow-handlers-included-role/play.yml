# An included role's handlers join the play, with the include's variables and applied keywords.
- hosts: localhost
  gather_facts: false
  tasks:
    - include_role:
        name: app
        apply: {environment: {MARK: applied}}
      vars: {word: "{{ item }}"}
      loop: [a, b]
    - {debug: {msg: .}, changed_when: true, notify: of role}
