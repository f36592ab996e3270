include: [inner]
middle: test.nop
