base: {'*': [both, only]}
