include:
  - part: {key: nested, defaults: {word: given}}
id: {{ grains.id }}
