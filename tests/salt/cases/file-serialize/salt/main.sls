json: {file.serialize: [name: <OUT>/a.json, serializer: json, dataset: {b: [1, 2], a: {c: null}}]}
yaml: {file.serialize: [name: <OUT>/a.yaml, dataset: {b: [1, 2], a: {c: 'yes'}}, mode: 600]}
