include: [other]
one: test.succeed_with_changes
two: {test.nop: [name: second]}
three: {test.fail_without_changes: [require: [one]]}
