tasks:
  - tempfile: {suffix: .txt}
  - tempfile: {state: directory, path: /srv}
  - tempfile: {path: /missing}
