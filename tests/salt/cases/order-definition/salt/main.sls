z: test.nop
a: {test.nop: [], cmd.run: [name: 'true']}
include: [second, first]
m: test.nop
