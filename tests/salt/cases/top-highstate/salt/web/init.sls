include: [common]
web: {file.managed: [name: <OUT>/web, contents: {{ sls }}]}
