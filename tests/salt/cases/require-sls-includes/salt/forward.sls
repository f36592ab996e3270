include: [outer]
own: {test.nop: [order: 1, require: [sls: outer]]}
