lab:
  programs: [vault]
  setup: |
    systemd-run --quiet --setenv HOME=/root vault server -dev -dev-root-token-id lab-root-token
    timeout 60 sh -c 'until VAULT_ADDR=http://127.0.0.1:8200 vault kv put secret/db word=third-secret; do sleep 1; done'
vars: {url: "http://127.0.0.1:8200", token: lab-root-token}
tasks:
  - vault_read: {url: "{{ url }}", token: "{{ token }}", path: secret/data/db}
  - vault_read: {url: "{{ url }}", token: "{{ token }}", path: secret/data/missing}
  - vault_read: {url: "{{ url }}", token: not-the-token, path: secret/data/db}
--- # Recorded from the lab host, and never edited.
files:
  /usr/bin/curl:
    mode: '755'
commands:
- task: 1
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "X-Vault-Request: true"
    header = "X-Vault-Token: lab-root-token"
    header = "User-Agent: converge"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8200/v1/secret/data/db"
    proxy = ""

  probe: true
  stdout: "HTTP/1.1 200 OK\r\nCache-Control: no-store\r\nContent-Type: application/json\r\nStrict-Transport-Security: max-age=31536000; includeSubDomains\r\nDate: Sun, 03 Jan 2027 02:19:54 GMT\r\nContent-Length: 341\r\n\r\n{\"request_id\":\"fd71e328-a7bc-04fe-8f54-2663e7c3c807\",\"lease_id\":\"\",\"renewable\":false,\"lease_duration\":0,\"data\":{\"data\":{\"word\":\"third-secret\"},\"metadata\":{\"created_time\":\"2027-01-03T02:19:52.440927219Z\",\"custom_metadata\":null,\"deletion_time\":\"\",\"destroyed\":false,\"version\":1}},\"wrap_info\":null,\"warnings\":null,\"auth\":null,\"mount_type\":\"kv\"}\n"
- task: 2
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "X-Vault-Request: true"
    header = "X-Vault-Token: lab-root-token"
    header = "User-Agent: converge"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8200/v1/secret/data/missing"
    proxy = ""

  probe: true
  stdout: "HTTP/1.1 404 Not Found\r\nCache-Control: no-store\r\nContent-Type: application/json\r\nStrict-Transport-Security: max-age=31536000; includeSubDomains\r\nDate: Sun, 03 Jan 2027 02:19:55 GMT\r\nContent-Length: 14\r\n\r\n{\"errors\":[]}\n"
- task: 3
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "X-Vault-Request: true"
    header = "X-Vault-Token: not-the-token"
    header = "User-Agent: converge"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8200/v1/secret/data/db"
    proxy = ""

  probe: true
  stdout: "HTTP/1.1 403 Forbidden\r\nCache-Control: no-store\r\nContent-Type: application/json\r\nStrict-Transport-Security: max-age=31536000; includeSubDomains\r\nDate: Sun, 03 Jan 2027 02:19:55 GMT\r\nContent-Length: 80\r\n\r\n{\"errors\":[\"2 errors occurred:\\n\\t* permission denied\\n\\t* invalid token\\n\\n\"]}\n"
