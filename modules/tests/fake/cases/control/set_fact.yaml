vars: {base: 80}
tasks:
  - set_fact: {port: "{{ base + 1 }}", cacheable: true}
  - set_fact: {not a name: 1}
