ok: test.succeed_without_changes
conf: {file.managed: [name: <OUT>/conf, contents: new]}
changed: test.succeed_with_changes
bad: test.fail_without_changes
needs: {test.nop: [require: [bad]]}
