bad: test.fail_without_changes
needs: {test.succeed_with_changes: [require: [test: bad]]}
chain: {test.nop: [require: [needs]]}
watches: {test.nop: [watch: [test: bad]]}
free: test.succeed_with_changes
