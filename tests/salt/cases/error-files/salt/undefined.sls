a: {test.nop: [name: {{ nothing }}]}
