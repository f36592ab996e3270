dependencies:
