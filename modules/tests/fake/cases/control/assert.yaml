vars: {port: 80}
tasks:
  - assert: {that: port == 80}
  - assert: {that: [port > 0, port > 1024], fail_msg: too low}
