base: {'*': [secret]}
