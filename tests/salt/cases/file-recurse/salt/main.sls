plain: {file.recurse: [name: <OUT>/a/b, source: salt://tree]}
dressed:
  file.recurse:
    - name: <OUT>/dressed
    - source: salt://tree
    - template: jinja
    - context: {word: hello}
    - file_mode: 600
    - dir_mode: 700
    - exclude_pat: '*.skip'
    - clean: true
missing: {file.recurse: [name: <OUT>/missing, source: salt://none]}
