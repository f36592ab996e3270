lab:
  programs: [vault]
  setup: |
    systemd-run --quiet --setenv HOME=/root vault server -dev -dev-root-token-id lab-root-token
    timeout 60 sh -c 'until VAULT_ADDR=http://127.0.0.1:8200 vault read secret/config; do sleep 1; done'
vars: {url: "http://127.0.0.1:8200", token: lab-root-token}
tasks:
  - vault_kv2_write: {url: "{{ url }}", token: "{{ token }}", path: app, data: {word: first-secret}, read_before_write: true}
  - again
  - vault_kv2_write: {url: "{{ url }}", token: "{{ token }}", path: app, data: {word: second-secret}, cas: 7}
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
    url = "http://127.0.0.1:8200/v1/secret/data/app"
    proxy = ""

  probe: true
  stdout: "HTTP/1.1 404 Not Found\r\nCache-Control: no-store\r\nContent-Type: application/json\r\nStrict-Transport-Security: max-age=31536000; includeSubDomains\r\nDate: Sun, 03 Jan 2027 02:19:55 GMT\r\nContent-Length: 14\r\n\r\n{\"errors\":[]}\n"
- task: 1
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request POST --data-binary @-'
  input: |-
    header = "X-Vault-Request: true"
    header = "X-Vault-Token: lab-root-token"
    header = "Content-Type: application/json"
    header = "User-Agent: converge"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8200/v1/secret/data/app"
    proxy = ""

    {"data": {"word": "first-secret"}, "options": {}}
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nCache-Control: no-store\r\nContent-Type: application/json\r\nStrict-Transport-Security: max-age=31536000; includeSubDomains\r\nDate: Sun, 03 Jan 2027 02:19:55 GMT\r\nContent-Length: 297\r\n\r\n{\"request_id\":\"2d79e920-5f7c-08e1-1391-096ff0720f1f\",\"lease_id\":\"\",\"renewable\":false,\"lease_duration\":0,\"data\":{\"created_time\":\"2027-01-03T02:19:55.221803271Z\",\"custom_metadata\":null,\"deletion_time\":\"\",\"destroyed\":false,\"version\":1},\"wrap_info\":null,\"warnings\":null,\"auth\":null,\"mount_type\":\"kv\"}\n"
- task: 2
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "X-Vault-Request: true"
    header = "X-Vault-Token: lab-root-token"
    header = "User-Agent: converge"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8200/v1/secret/data/app"
    proxy = ""

  probe: true
  stdout: "HTTP/1.1 200 OK\r\nCache-Control: no-store\r\nContent-Type: application/json\r\nStrict-Transport-Security: max-age=31536000; includeSubDomains\r\nDate: Sun, 03 Jan 2027 02:19:55 GMT\r\nContent-Length: 341\r\n\r\n{\"request_id\":\"0b1b5218-8b63-e96b-6d16-936d7d92ac52\",\"lease_id\":\"\",\"renewable\":false,\"lease_duration\":0,\"data\":{\"data\":{\"word\":\"first-secret\"},\"metadata\":{\"created_time\":\"2027-01-03T02:19:55.221803271Z\",\"custom_metadata\":null,\"deletion_time\":\"\",\"destroyed\":false,\"version\":1}},\"wrap_info\":null,\"warnings\":null,\"auth\":null,\"mount_type\":\"kv\"}\n"
- task: 3
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request POST --data-binary @-'
  input: |-
    header = "X-Vault-Request: true"
    header = "X-Vault-Token: lab-root-token"
    header = "Content-Type: application/json"
    header = "User-Agent: converge"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8200/v1/secret/data/app"
    proxy = ""

    {"data": {"word": "second-secret"}, "options": {"cas": 7}}
  probe: true
  stdout: "HTTP/1.1 400 Bad Request\r\nCache-Control: no-store\r\nContent-Type: application/json\r\nStrict-Transport-Security: max-age=31536000; includeSubDomains\r\nDate: Sun, 03 Jan 2027 02:19:55 GMT\r\nContent-Length: 73\r\n\r\n{\"errors\":[\"check-and-set parameter did not match the current version\"]}\n"
