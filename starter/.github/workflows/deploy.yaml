# Plans a pull request, and applies that plan once it is merged. Anything else on main is deployed.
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
  actions: read
  contents: read
  pull-requests: write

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
      - name: Fetch the plan of the merged pull request
        id: reviewed
        if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          head=$(gh api "repos/$GITHUB_REPOSITORY/commits/$GITHUB_SHA/pulls" --jq '.[0].head.sha // empty')
          [ -n "$head" ] || exit 0
          run=$(gh run list --workflow deploy.yaml --event pull_request --commit "$head" --status success \
            --json databaseId --jq '.[0].databaseId // empty')
          if [ -z "$run" ]; then
            echo "::error::The pull request has no plan. Start this workflow by hand to deploy without one."
            exit 1
          fi
          gh run download "$run" --name plan --dir reports
          echo "command=apply" >>"$GITHUB_OUTPUT"
      - uses: ./ci
        with:
          command: ${{ steps.reviewed.outputs.command || github.ref == 'refs/heads/main' && 'deploy' || 'plan' }}
          address: ${{ inputs.address || vars.VM_IP }}
          user: ${{ vars.SSH_USER }}
          ssh-key: ${{ secrets.SSH_KEY }}
          known-hosts: ${{ inputs.known-hosts || vars.KNOWN_HOSTS }}
          vault-password: ${{ secrets.VAULT_PASSWORD }}
          converge-url: ${{ vars.CONVERGE_URL }}
          converge-sha256: ${{ vars.CONVERGE_SHA256 }}
      - if: github.event_name == 'pull_request'
        uses: actions/upload-artifact@v4
        with:
          name: plan
          path: reports/converge.plan
          if-no-files-found: error
          overwrite: true
      - name: Put the summary on the pull request
        if: github.event_name == 'pull_request' && !cancelled() && hashFiles('reports/summary.md')
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          # A comment holds 65,536 characters. The job's own summary has all.
          head -c 60000 reports/summary.md | gh pr comment "$NUMBER" --body-file -
