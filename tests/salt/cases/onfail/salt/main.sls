good: test.nop
bad: {test.fail_without_changes: [onfail_in: [reverse]]}
some: {test.succeed_with_changes: [onfail: [good, bad]]}
any: {test.succeed_with_changes: [onfail_any: [good, bad]]}
all: {test.succeed_with_changes: [onfail_all: [good, bad]]}
all-bad: {test.succeed_with_changes: [onfail_all: [bad]]}
never: {test.succeed_with_changes: [onfail: [good]]}
reverse: test.succeed_with_changes
pending: {file.managed: [name: <OUT>/file, contents: x]}
after-pending: {test.succeed_with_changes: [onfail: [pending]]}
all-pending: {test.succeed_with_changes: [onfail_all: [pending, bad]]}
