base: {'*': [hidden]}
