zero: test.nop
