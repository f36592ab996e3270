all: {test.succeed_with_changes: [unless: ['true', test 1 = 1]]}
some: {test.succeed_with_changes: [unless: ['true', 'false']]}
file: {file.managed: [name: <OUT>/f, contents: x, unless: test -e <OUT>/f || false]}
cwd: {cmd.run: [name: touch here, cwd: <OUT>, unless: test -e here]}
env: {cmd.run: [name: 'true', env: [A: b], unless: test "$A" = b]}
flag: {test.succeed_with_changes: [unless: true]}
