vars: {port: 80}
tasks:
  - validate_argument_spec: {argument_spec: {port: {type: int, required: true}}}
  - validate_argument_spec: {argument_spec: {port: {type: int}}, provided_arguments: {port: eighty}}
