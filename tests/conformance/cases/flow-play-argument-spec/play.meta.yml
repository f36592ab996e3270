argument_specs:
  Checked:
    options:
      port: {type: int, required: true}
