include: [one, two]
exclude: [sls: one, id: two-b]
own: test.nop
