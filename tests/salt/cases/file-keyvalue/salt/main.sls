set: {file.keyvalue: [name: <OUT>/a, key: port, value: 2]}
many: {file.keyvalue: [name: <OUT>/b, key_values: {host: x, new: y}, uncomment: '# ', append_if_not_found: true]}
space: {file.keyvalue: [name: <OUT>/c, key: PERMIT, value: 'no', separator: ' ', key_ignore_case: true]}
unknown: {file.keyvalue: [name: <OUT>/a, key: none, value: 2]}
