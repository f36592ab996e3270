base:
  '*': [first, second]
  'G@role:web': [web]
  db1: [none]
