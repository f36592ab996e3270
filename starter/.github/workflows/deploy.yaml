# Verifies a pull request, and deploys main.
#
# Variables: VM_IP, KNOWN_HOSTS, SSH_USER (default: root), and CONVERGE_URL with CONVERGE_SHA256.
# Secrets: SSH_KEY, and VAULT_PASSWORD if there is a vault.
# A run that is started by hand may name another host.
name: Deploy

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      address:
        description: The host's address, if not VM_IP
      known-hosts:
        description: Its line for known_hosts, if not among KNOWN_HOSTS

permissions:
  contents: read

jobs:
  converge:
    # A fork's pull request gets no secrets.
    if: (inputs.address || vars.VM_IP) && !github.event.pull_request.head.repo.fork
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # One deployment at a time on a host. A pull request must not take the place of one that waits.
    concurrency: converge-${{ inputs.address || vars.VM_IP }}-${{ github.ref }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./ci
        with:
          command: ${{ github.ref == 'refs/heads/main' && 'deploy' || 'verify' }}
          address: ${{ inputs.address || vars.VM_IP }}
          user: ${{ vars.SSH_USER }}
          ssh-key: ${{ secrets.SSH_KEY }}
          known-hosts: ${{ inputs.known-hosts || vars.KNOWN_HOSTS }}
          vault-password: ${{ secrets.VAULT_PASSWORD }}
          converge-url: ${{ vars.CONVERGE_URL }}
          converge-sha256: ${{ vars.CONVERGE_SHA256 }}
