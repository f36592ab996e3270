include: [base]
extend:
  conf:
    file:
      - name: <OUT>/moved
      - contents: extended
      - require: [test: late]
  other: {test.succeed_with_changes: []}
  <OUT>/named: {file: [contents: by name]}
late: test.nop
