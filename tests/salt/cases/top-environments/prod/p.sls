include: [base: a]
p: {file.managed: [name: <OUT>/p, source: salt://f]}
