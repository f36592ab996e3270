conf: {file.managed: [name: <OUT>/conf, contents: base, mode: '0640', require: [test: other]]}
named: {file.managed: [name: <OUT>/named]}
other: test.nop
