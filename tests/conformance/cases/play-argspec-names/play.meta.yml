argument_specs:
  Set up web:
    options: {port: {type: int}}
  "no":
    options: {port: {type: int, required: true}}
