a: one
b: one
