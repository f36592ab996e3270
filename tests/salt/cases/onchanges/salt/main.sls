conf: {file.managed: [name: <OUT>/conf, contents: x, onchanges_in: [cmd: reverse]]}
same: test.nop
bad: test.fail_with_changes
some: {cmd.run: [name: echo some >> <OUT>/log, onchanges: [same, conf]]}
any: {cmd.run: [name: echo any >> <OUT>/log, onchanges_any: [same, conf]]}
reverse: {cmd.run: [name: echo reverse >> <OUT>/log]}
never: {cmd.run: [name: echo never >> <OUT>/log, onchanges: [same]]}
failed: {cmd.run: [name: echo failed >> <OUT>/log, onchanges: [bad]]}
mixed: {cmd.run: [name: echo mixed >> <OUT>/log, onchanges: [bad, conf]]}
mixed-any: {cmd.run: [name: echo mixed-any >> <OUT>/log, onchanges_any: [bad, conf]]}
