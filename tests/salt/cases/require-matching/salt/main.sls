a: {test.nop: [require: [test: 'job-*', id: other, sls: lib]]}
job-2: test.nop
job-1: test.nop
other: {test.nop: [name: a name]}
b: {test.nop: [require: [a name]]}
include: [lib]
