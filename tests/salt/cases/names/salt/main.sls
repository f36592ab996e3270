many:
  file.managed:
    - contents: shared
    - names:
      - <OUT>/z
      - <OUT>/a:
        - contents: own
        - mode: 600
      - <OUT>/m
      - <OUT>/z
after: {test.succeed_with_changes: [onchanges: [file: many]]}
by-name: {test.nop: [require: [file: <OUT>/m]]}
