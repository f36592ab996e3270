dependencies: [once, many]
