dev: {'*': [d]}
base: {'*': [ignored]}
