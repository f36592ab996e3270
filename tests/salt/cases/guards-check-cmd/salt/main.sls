good: {cmd.run: [name: 'false', check_cmd: ['true']]}
bad: {test.succeed_with_changes: [check_cmd: ['true', 'false']]}
valid: {file.managed: [name: <OUT>/valid, contents: fine, check_cmd: grep -q fine]}
invalid: {file.managed: [name: <OUT>/invalid, contents: broken, check_cmd: grep -q fine]}
