include: [..third]
inner: test.nop
