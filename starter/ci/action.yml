name: converge
description: Verifies, plans or deploys a playbook on one host, and writes the job's summary

inputs:
  command:
    description: verify, plan, apply or deploy. plan saves reports/converge.plan, which apply takes
    required: true
  address:
    description: The host's address or name, with :PORT if need be
    required: true
  user:
    description: The account to log in as
    default: root
  ssh-key:
    description: The content of a private key that has no passphrase
  known-hosts:
    description: The host's lines for known_hosts
  vault-password:
    description: The password of the vault, if the playbook uses one
  playbook:
    description: The playbook, which gets `all` in the variable `target`
    default: playbooks/deploy.yaml
  tag:
    description: The image's tag to deploy, as the variable compose_image_tag
  vars-file:
    description: A file of variables that outrank all others
  fail-on-drift:
    description: Whether verify or plan fails when it finds something to change, or cannot rule that out
    default: "false"
  converge-url:
    description: Where to download converge's tarball. Without it, the runner must have converge
  converge-sha256:
    description: The tarball's checksum

outputs:
  drift:
    description: true if verify found something to change, else false
    value: ${{ steps.run.outputs.drift }}
  unknown:
    description: true if verify found no drift but could not judge every task, else false
    value: ${{ steps.run.outputs.unknown == 'true' }}

# Inputs reach the scripts only as variables, so none can become shell code.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        CONVERGE_URL: ${{ inputs.converge-url }}
        CONVERGE_SHA256: ${{ inputs.converge-sha256 }}
      run: |
        "$GITHUB_ACTION_PATH/install"

    - id: run
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        VM_IP: ${{ inputs.address }}
        SSH_USER: ${{ inputs.user }}
        PLAYBOOK: ${{ inputs.playbook }}
        TAG: ${{ inputs.tag }}
        VARS_FILE: ${{ inputs.vars-file }}
        FAIL_ON_DRIFT: ${{ inputs.fail-on-drift }}
        CONVERGE_SSH_KEY: ${{ inputs.ssh-key }}
        CONVERGE_KNOWN_HOSTS: ${{ inputs.known-hosts }}
        CONVERGE_VAULT_PASSWORD: ${{ inputs.vault-password }}
      run: |
        if [[ $FAIL_ON_DRIFT != true && $FAIL_ON_DRIFT != false ]]; then
          echo "fail-on-drift must be true or false" >&2
          exit 1
        fi
        # The runner would obey a line from the host that starts with `::`.
        token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$token"
        status=0 drift=false
        "$GITHUB_ACTION_PATH/run" "$COMMAND" 2>&1 || status=$?
        echo "::$token::"
        # Each step has a summary of its own, and a later one puts this on the pull request.
        if [[ -f ${GITHUB_STEP_SUMMARY:-} && -d reports ]]; then
          cp "$GITHUB_STEP_SUMMARY" reports/summary.md
        fi
        if ((status == 6)); then
          drift=true
        elif ((status == 7)); then
          echo "::warning::Tasks that may change the host could not be judged: see the summary"
          echo "unknown=true" >>"$GITHUB_OUTPUT"
        fi
        if ((status == 6 || status == 7)) && [[ $FAIL_ON_DRIFT == false ]]; then
          status=0
        fi
        echo "drift=$drift" >>"$GITHUB_OUTPUT"
        exit "$status"
