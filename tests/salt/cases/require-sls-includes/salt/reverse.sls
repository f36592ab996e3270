include: [outer]
own: {test.nop: [order: last, require_in: [sls: outer]]}
