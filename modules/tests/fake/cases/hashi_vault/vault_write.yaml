lab:
  programs: [vault]
  setup: |
    systemd-run --quiet --setenv HOME=/root vault server -dev -dev-root-token-id lab-root-token
    timeout 60 sh -c 'until VAULT_ADDR=http://127.0.0.1:8200 vault read secret/config; do sleep 1; done'
vars: {url: "http://127.0.0.1:8200", token: lab-root-token}
tasks:
  - vault_write: {url: "{{ url }}", token: "{{ token }}", path: cubbyhole/app, data: {word: fourth-secret}}
  - vault_write: {url: "{{ url }}", token: "{{ token }}", path: missing/app, data: {word: fourth-secret}}
--- # Recorded from the lab host, and never edited.
files:
  /usr/bin/curl:
    mode: '755'
commands:
- task: 1
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request POST --data-binary @-'
  input: |-
    header = "X-Vault-Request: true"
    header = "X-Vault-Token: lab-root-token"
    header = "Content-Type: application/json"
    header = "User-Agent: converge"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8200/v1/cubbyhole/app"
    proxy = ""

    {"word": "fourth-secret"}
  probe: true
  stdout: "HTTP/1.1 204 No Content\r\nCache-Control: no-store\r\nContent-Type: application/json\r\nStrict-Transport-Security: max-age=31536000; includeSubDomains\r\nDate: Sun, 03 Jan 2027 02:20:15 GMT\r\n\r\n"
- task: 2
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request POST --data-binary @-'
  input: |-
    header = "X-Vault-Request: true"
    header = "X-Vault-Token: lab-root-token"
    header = "Content-Type: application/json"
    header = "User-Agent: converge"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8200/v1/missing/app"
    proxy = ""

    {"word": "fourth-secret"}
  probe: true
  stdout: "HTTP/1.1 404 Not Found\r\nCache-Control: no-store\r\nContent-Type: application/json\r\nStrict-Transport-Security: max-age=31536000; includeSubDomains\r\nDate: Sun, 03 Jan 2027 02:20:15 GMT\r\nContent-Length: 76\r\n\r\n{\"errors\":[\"no handler for route \\\"missing/app\\\". route entry not found.\"]}\n"
