include: [.inner, first]
second: test.nop
