a: {file.managed: [name: <OUT>/a, source: 'salt://f?saltenv=dev']}
