# The names of the `vault_fields` that `vault_found` does not have. Vault gives an empty list or mapping back as null.
vault_differing: >-
  {{ vault_fields | dict2items | selectattr('value') | reject('in', vault_found | dict2items) | map(attribute='key') | list
     + vault_fields | dict2items | rejectattr('value') | map(attribute='key')
       | select('in', vault_found | dict2items | selectattr('value') | map(attribute='key') | list) | list }}
