conf: {file.managed: [name: <OUT>/conf, contents: x, watch_in: [cmd: reverse]]}
waits: {cmd.wait: [name: echo waits >> <OUT>/log, watch: [file: conf]]}
reverse: {cmd.wait: [name: echo reverse >> <OUT>/log]}
runs: {cmd.run: [name: echo runs >> <OUT>/log, watch: [file: conf]]}
guarded: {cmd.wait: [name: echo guarded >> <OUT>/log, unless: 'true', watch: [file: conf]]}
tested: {test.succeed_without_changes: [watch: [file: conf]]}
plain: {file.directory: [name: <OUT>, watch: [file: conf]]}
