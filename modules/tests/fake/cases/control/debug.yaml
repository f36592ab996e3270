vars: {ports: [80, 443]}
tasks:
  - debug: {msg: "port {{ ports[0] }}"}
  - debug: {var: ports}
  - debug: {msg: hidden, verbosity: 1}
  - debug: {msg: a, var: ports}
