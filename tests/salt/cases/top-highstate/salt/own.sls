own: test.nop
