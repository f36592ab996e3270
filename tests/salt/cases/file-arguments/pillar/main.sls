a: {'b:c': found}
