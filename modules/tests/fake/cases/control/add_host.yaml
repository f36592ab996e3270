tasks:
  - add_host: {name: "db:2222", groups: "a,b", tier: 1}
  - add_host: {groups: a}
