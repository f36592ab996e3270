include: [middle]
outer: test.nop
