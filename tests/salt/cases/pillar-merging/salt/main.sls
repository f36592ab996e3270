out: {file.managed: [name: <OUT>/pillar, contents: {{ pillar | json | json }}]}
