# Write values as Vault gives them back: times in seconds, and lists as lists. Nothing that is left out here is removed from Vault.

# Each policy's name and text.
vault_policies: {}

# Where the JWT backend is mounted, and the fields of its `config`. Without any it is not set up.
vault_jwt_mount: jwt
vault_jwt_config: {}

# Each role's name and fields.
vault_jwt_roles: {}

# What those have unless they say otherwise. Only fields that are named are compared, so these are the ones that grant access.
vault_jwt_config_defaults:
  oidc_discovery_url: ""
  jwks_url: ""
  jwks_pairs: []
  jwt_validation_pubkeys: []
  bound_issuer: ""
  default_role: ""
vault_jwt_role_defaults:
  role_type: jwt
  bound_subject: ""
  bound_audiences: []
  bound_claims: {}
  bound_claims_type: string
  groups_claim: ""
  token_policies: []
  token_bound_cidrs: []
  token_ttl: 900
  token_max_ttl: 3600
  token_period: 0
