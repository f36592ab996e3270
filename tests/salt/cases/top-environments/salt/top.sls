base: {'*': [a]}
prod: {'*': [p]}
