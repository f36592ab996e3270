app: {port: 80, deep: {a: 1}, list: [{k: v}]}
shared: pillar
