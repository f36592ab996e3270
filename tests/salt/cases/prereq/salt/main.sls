conf: {file.managed: [name: <OUT>/conf, contents: x, require: [base]]}
stop: {cmd.run: [name: ls <OUT> > <OUT>/seen, prereq: [file: conf]]}
base: test.nop
other: {file.managed: [name: <OUT>/other, contents: x, prereq_in: [cmd: before]]}
before: {cmd.run: [name: echo before >> <OUT>/log]}
