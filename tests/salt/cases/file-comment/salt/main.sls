comment: {file.comment: [name: <OUT>/a, regex: ^bind]}
uncomment: {file.uncomment: [name: <OUT>/b, regex: ^port, backup: false]}
absent: {file.comment: [name: <OUT>/a, regex: ^none]}
absent2: {file.uncomment: [name: <OUT>/b, regex: ^none]}
char: {file.comment: [name: <OUT>/c, regex: bind, char: ';', backup: false]}
