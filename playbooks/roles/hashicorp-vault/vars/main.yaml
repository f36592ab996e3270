# Whether a write resets the fields that it does not name, as one to the JWT backend's `config` does.
vault_write_replaces: false
vault_whole: "{{ vault_found | dict2items | selectattr('value') | list | items2dict | combine(vault_fields) }}"

# The fields with secrets that such a write would lose.
vault_endangered: >-
  {{ ((['oidc_client_secret'] if vault_whole.oidc_client_id | default('') else [])
      + (['provider_config'] if vault_whole.provider_config | default({}) else [])) | reject('in', vault_fields) | list }}

# The items of `vault_fields`, less the secrets that Vault never gives back.
vault_comparable: >-
  {{ vault_fields | combine({'provider_config': vault_comparable_provider} if 'provider_config' in vault_fields else {})
     | dict2items | rejectattr('key', '==', 'oidc_client_secret') | list }}
vault_comparable_provider: >-
  {{ vault_fields.provider_config | default({}) | dict2items | rejectattr('key', 'in', ['api_token', 'gsuite_service_account']) | list | items2dict }}

# The names of those that `vault_found` does not have. Vault gives an empty list or mapping back as null.
vault_differing: >-
  {{ vault_comparable | selectattr('value') | reject('in', vault_found | dict2items) | map(attribute='key') | list
     + vault_comparable | rejectattr('value') | map(attribute='key')
       | select('in', vault_found | dict2items | selectattr('value') | map(attribute='key') | list) | list }}
