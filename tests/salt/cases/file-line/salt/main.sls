replace: {file.line: [name: <OUT>/a, mode: replace, match: ^ *two, content: deux]}
delete: {file.line: [name: <OUT>/b, mode: delete, match: two]}
after: {file.line: [name: <OUT>/c, mode: ensure, after: two, content: new, indent: false]}
before: {file.line: [name: <OUT>/d, mode: ensure, before: two, content: new, indent: false]}
start: {file.line: [name: <OUT>/e, mode: insert, location: start, content: new, unless: grep -q new <OUT>/e]}
insert: {file.line: [name: <OUT>/f, mode: insert, after: one, content: new]}
missing: {file.line: [name: <OUT>/none, mode: delete, match: x]}
