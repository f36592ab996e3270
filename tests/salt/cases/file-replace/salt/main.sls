groups: {file.replace: [name: <OUT>/a, pattern: '^#?(Port) \d+$', repl: '\1 2222']}
count: {file.replace: [name: <OUT>/b, pattern: o, repl: '0', count: 1, backup: false, unless: grep -q 0 <OUT>/b]}
append: {file.replace: [name: <OUT>/c, pattern: '^key=.*', repl: key=1, append_if_not_found: true, backup: false]}
prepend: {file.replace: [name: <OUT>/c, pattern: ^top, repl: top, prepend_if_not_found: true, not_found_content: top line, backup: false]}
flags: {file.replace: [name: <OUT>/d, pattern: ^ONE, repl: uno, flags: [IGNORECASE, MULTILINE], backup: .old]}
missing: {file.replace: [name: <OUT>/none, pattern: a, repl: b]}
ignored: {file.replace: [name: <OUT>/none, pattern: a, repl: b, ignore_if_missing: true]}
