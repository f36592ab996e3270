prod: {'*': [ignored]}
