dependencies: [{role: base, own: base-param}]
