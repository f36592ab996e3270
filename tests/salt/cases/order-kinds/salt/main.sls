a: {test.succeed_with_changes: [onchanges: [e], watch: [d], onfail: [f], require: [g]]}
b: test.nop
d: test.succeed_with_changes
c: test.nop
e: test.succeed_with_changes
f: test.fail_without_changes
g: test.nop
