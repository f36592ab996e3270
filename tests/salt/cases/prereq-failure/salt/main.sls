stop: {cmd.run: [name: 'false', prereq: [file: conf]]}
conf: {file.managed: [name: <OUT>/conf, contents: x]}
