a: {file.managed: [name: <OUT>/a]}
