include: [app.sub.deep, app]
