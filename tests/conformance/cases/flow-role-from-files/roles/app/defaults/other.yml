a: other
