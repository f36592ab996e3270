two-a: test.nop
two-b: test.nop
