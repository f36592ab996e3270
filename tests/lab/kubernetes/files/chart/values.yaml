text: a
