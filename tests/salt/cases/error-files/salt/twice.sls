include: [fine]
fine: test.nop
