# Lets the application's CI jobs read its secrets with the token that GitLab signs for each job, so that CI stores none.
# It needs VAULT_ADDR, and VAULT_TOKEN or ~/.vault-token.
- name: Keep Vault's policies and its login for CI
  hosts: localhost
  connection: local
  gather_facts: false
  vars:
    vault_policies:
      deploy: |
        path "secret/data/app/*" {
          capabilities = ["read"]
        }
    vault_jwt_config:
      oidc_discovery_url: https://gitlab.example
      bound_issuer: https://gitlab.example
    vault_jwt_roles:
      deploy:
        user_claim: project_path
        bound_audiences: [https://vault.example]
        bound_claims: {project_path: team/app, ref_protected: "true"}
        token_policies: [deploy]
  roles:
    - hashicorp-vault
