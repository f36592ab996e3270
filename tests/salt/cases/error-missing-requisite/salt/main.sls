first: {file.managed: [name: <OUT>/first]}
a: {test.nop: [require: [file: nowhere]]}
