last: {test.nop: [order: last]}
plain: test.nop
minus: {test.nop: [order: -1]}
five-b: {test.nop: [order: 5]}
five-a: {test.nop: [order: 5]}
big: {test.nop: [order: 20000]}
first: {test.nop: [order: first]}
one: {test.nop: [order: 1]}
