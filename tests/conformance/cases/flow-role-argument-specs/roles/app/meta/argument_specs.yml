argument_specs:
  main:
    short_description: An example
    options:
      port: {type: int, required: true, description: A port}
      mode: {choices: [fast, safe], default: safe}
      users:
        type: list
        elements: dict
        options:
          name: {type: str, required: true}
          shell: {type: path}
