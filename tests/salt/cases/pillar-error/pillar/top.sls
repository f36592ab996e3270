base: {'*': [missing]}
