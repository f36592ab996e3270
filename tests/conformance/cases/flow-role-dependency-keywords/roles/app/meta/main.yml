dependencies:
  - {role: base, tags: inner, vars: {word: one}}
  - {role: base, when: wanted, word: two}
  - name: base
