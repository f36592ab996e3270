lib: {test.nop: [order: last]}
