first: {file.managed: [name: <OUT>/first]}
a: {test.nop: [require: [b]]}
b: {test.nop: [watch: [c]]}
c: {test.nop: [require: [a]]}
