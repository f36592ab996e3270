fine: test.nop
