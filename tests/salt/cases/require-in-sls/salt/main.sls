include: [lib]
early: {test.nop: [require_in: [sls: lib]]}
