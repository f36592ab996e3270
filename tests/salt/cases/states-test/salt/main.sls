a: test.succeed_without_changes
b: test.succeed_with_changes
c: test.fail_without_changes
d: test.fail_with_changes
e: {test.configurable_test_state: [changes: false, result: true, comment: said]}
f: {test.configurable_test_state: [changes: true, result: false]}
g: {test.show_notification: [text: hello]}
h: {test.check_pillar: [present: [nothing]]}
i: {test: [nop, name: old style]}
