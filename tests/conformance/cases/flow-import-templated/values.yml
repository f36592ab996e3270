second: one
