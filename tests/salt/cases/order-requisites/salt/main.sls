a: {test.nop: [require: [test: e, test: c]]}
b: test.nop
c: {test.nop: [require: [test: f]]}
d: {test.nop: [require_in: [test: a]]}
e: test.nop
f: test.nop
g: {test.nop: [order: 1, require: [test: h]]}
h: {test.nop: [order: last]}
