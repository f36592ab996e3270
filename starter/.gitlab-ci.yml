# Plans a merge request, and applies that plan at the press of a button. Deploys the default branch.
# A scheduled pipeline fails if the host has drifted.
#
# Variables, of the type "Variable" and not expanded: VM_IP, CONVERGE_SSH_KEY, CONVERGE_KNOWN_HOSTS,
# SSH_USER (default: root), CONVERGE_URL with CONVERGE_SHA256, and CONVERGE_VAULT_PASSWORD if there is a vault.
# A pipeline that is started by hand may give another VM_IP and CONVERGE_KNOWN_HOSTS.

default:
  image: buildpack-deps:bookworm-curl
  before_script:
    - ci/install
  artifacts:
    when: always
    paths: [reports/]
    reports:
      junit: reports/converge.xml

verify:
  rules:
    - if: $VM_IP && $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - ci/run plan
  # The merge request links to the summary.
  artifacts:
    when: always
    expose_as: plan
    paths: [reports/summary.md, reports/converge.plan]
    reports:
      junit: reports/converge.xml
  # Drift (6) is what a merge request is for. It shows as a warning, as do tasks that could not be judged (7).
  allow_failure:
    exit_codes: [6, 7]

apply:
  rules:
    - if: $VM_IP && $CI_PIPELINE_SOURCE == "merge_request_event"
      when: manual
      allow_failure: true
  needs: [verify]
  resource_group: deploy
  script:
    - ci/run apply

drift:
  rules:
    - if: $VM_IP && $CI_PIPELINE_SOURCE == "schedule"
  script:
    - ci/run verify

deploy:
  rules:
    - if: $VM_IP && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE != "schedule"
  resource_group: deploy
  script:
    - ci/run deploy
