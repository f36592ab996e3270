app: {port: 80, hosts: [a], deep: {x: 1}}
