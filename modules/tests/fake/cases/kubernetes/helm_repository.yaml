lab:
  image: plain+gnupg+python3
  programs: [helm]
  setup: |
    helm repo index /srv
    systemd-run --quiet python3 -m http.server -b 127.0.0.1 -d /srv 8000
    timeout 60 sh -c 'until curl -s 127.0.0.1:8000; do sleep 1; done'
tasks:
  - helm_repository: {repo_name: local, repo_url: "http://127.0.0.1:8000"}
  - again
  - helm_repository: {repo_name: local, repo_url: "http://127.0.0.1:8000/other"}
  - helm_repository: {repo_name: local, repo_state: absent}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] helm repo list --output=json'
  probe: true
  stdout: |
    []
- task: 1
  command: helm repo add -- local http://127.0.0.1:8000
  stdout: |
    "local" has been added to your repositories
- task: 2
  command: '[C] helm repo list --output=json'
  probe: true
  stdout: |
    [{"name":"local","url":"http://127.0.0.1:8000"}]
- task: 4
  command: helm repo remove -- local
  stdout: |
    "local" has been removed from your repositories
