# The application that deploy.yaml and site.yaml release. It is here and not in the inventory, since
# `make deploy VM_IP=...` has none. roles/compose-deploy/defaults/main.yaml has every setting.
compose_app: app
compose_image: registry.example/team/app

# Secrets can come from a vault, or from CI's variables:
# compose_secrets:
#   DATABASE_PASSWORD: "{{ lookup('env', 'DATABASE_PASSWORD') }}"
