lab:
  copy: [tests/modules/cases/network-http/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - uri: {url: "http://127.0.0.1:8000/moved"}
  - uri: {url: "http://127.0.0.1:8000/echo", method: POST, body: {a: 1}, body_format: json}
  - uri: {url: "http://127.0.0.1:8000/file", dest: /srv/got/file}
  - uri: {url: "http://127.0.0.1:8000/missing"}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /root:
    kind: Directory
    mode: '700'
  /srv/got:
    kind: Directory
  /usr/bin/curl:
    mode: '755'
commands:
- task: 1
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "User-Agent: ansible-httpget"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8000/moved"
    proxy = ""

  probe: true
  stdout: "HTTP/1.0 302 Found\r\nLocation: /echo\r\nSet-Cookie: seen=1\r\n\r\n"
- task: 1
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "User-Agent: ansible-httpget"
    header = "Accept-Encoding: identity"
    header = "Cookie: seen=1"
    url = "http://127.0.0.1:8000/echo"
    proxy = ""

  probe: true
  stdout: "HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n{\"request\": \"GET||seen=1|\"}"
- task: 2
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request POST --data-binary @-'
  input: |-
    header = "Content-Type: application/json"
    header = "User-Agent: ansible-httpget"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8000/echo"
    proxy = ""

    {"a": 1}
  probe: true
  stdout: "HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n{\"request\": \"POST|application/json||{'a': 1}\"}"
- task: 3
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "User-Agent: ansible-httpget"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8000/file"
    proxy = ""

  probe: true
  stdout: "HTTP/1.0 200 OK\r\nServer: test\r\n\r\nhello\n"
- task: 4
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 30 --speed-time 30 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "User-Agent: ansible-httpget"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8000/missing"
    proxy = ""

  probe: true
  stdout: "HTTP/1.0 404 Not Found\r\n\r\n"
