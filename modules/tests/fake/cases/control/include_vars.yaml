project:
  one.yaml: "port: 80\n"
  all/a.yaml: "a: 1\n"
  all/b.yaml: "b: 2\n"
tasks:
  - include_vars: {file: one.yaml}
  - include_vars: {dir: all, name: both}
  - include_vars: {file: missing.yaml}
