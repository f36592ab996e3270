handler: {cmd.wait: [name: echo handler >> <OUT>/log, listen: [file: conf, file: second]]}
reverse: {cmd.wait: [name: echo reverse >> <OUT>/log]}
conf: {file.managed: [name: <OUT>/conf, contents: x, listen_in: [cmd: reverse]]}
second: {file.managed: [name: <OUT>/second, contents: x]}
end: {cmd.run: [name: echo end >> <OUT>/log]}
