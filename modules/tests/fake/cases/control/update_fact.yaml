vars:
  app: {ports: [80]}
tasks:
  - update_fact: {updates: [{path: "app.ports[0]", value: 8080}]}
  - update_fact: {updates: [{path: "app.ports[0]", value: 80}]}
  - update_fact: {updates: [{path: missing.a, value: 1}]}
