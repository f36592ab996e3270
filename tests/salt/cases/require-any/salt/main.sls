good: test.nop
bad: test.fail_without_changes
bad2: test.fail_with_changes
one: {test.succeed_with_changes: [require_any: [bad, good]]}
none: {test.succeed_with_changes: [require_any: [bad, bad2]]}
changed: test.succeed_with_changes
watcher: {cmd.wait: [name: echo w >> <OUT>/log, watch_any: [bad, changed]]}
quiet: {cmd.wait: [name: echo q >> <OUT>/log, watch_any: [bad, good]]}
