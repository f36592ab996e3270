base: {'*': [main, built]}
