include: [lib]
b: {file.managed: [name: /b, mode: 0644, require: [test: a]], cmd.run: []}
