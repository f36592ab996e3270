base: {db1: [db]}
