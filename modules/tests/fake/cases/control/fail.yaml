tasks:
  - fail: {}
  - fail: {msg: on purpose}
