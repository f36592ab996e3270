text: {file.managed: [name: <OUT>/text, contents: no newline]}
bare: {file.managed: [name: <OUT>/bare, contents: no newline, contents_newline: false]}
list: {file.managed: [name: <OUT>/list, contents: [one, 2, three]]}
number: {file.managed: [name: <OUT>/number, contents: 12]}
empty: {file.managed: [name: <OUT>/empty, contents: '']}
nothing: {file.managed: [name: <OUT>/nothing]}
pillar: {file.managed: [name: <OUT>/pillar, contents_pillar: 'app:motd']}
grain: {file.managed: [name: <OUT>/grain, contents_grains: id]}
absent: {file.managed: [name: <OUT>/absent, contents_pillar: 'app:none']}
