include: ['parts.*', main]
own: test.nop
