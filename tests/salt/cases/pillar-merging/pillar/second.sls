include: [third]
app: {hosts: [b], deep: {y: 2}, who: second}
