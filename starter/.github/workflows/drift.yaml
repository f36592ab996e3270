# Fails each night on which the host has drifted, apart from what `accept` in converge.yaml lists.
#
# It takes the variables and secrets that deploy.yaml does.
name: Drift

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    if: vars.VM_IP
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./ci
        with:
          command: verify
          fail-on-drift: "true"
          address: ${{ vars.VM_IP }}
          user: ${{ vars.SSH_USER }}
          ssh-key: ${{ secrets.SSH_KEY }}
          known-hosts: ${{ vars.KNOWN_HOSTS }}
          vault-password: ${{ secrets.VAULT_PASSWORD }}
          converge-url: ${{ vars.CONVERGE_URL }}
          converge-sha256: ${{ vars.CONVERGE_SHA256 }}
