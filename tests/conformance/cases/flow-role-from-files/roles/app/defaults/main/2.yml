b: two
