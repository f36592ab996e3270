common: {file.managed: [name: <OUT>/common]}
