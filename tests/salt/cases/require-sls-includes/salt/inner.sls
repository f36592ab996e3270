inner: test.nop
