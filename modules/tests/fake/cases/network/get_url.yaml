lab:
  copy: [tests/modules/cases/network-http/setup.sh]
  setup: sh -e /lab/setup.sh
tasks:
  - get_url: {url: "http://127.0.0.1:8000/file", dest: /srv/got/file, checksum: "sha256:http://127.0.0.1:8000/sums", mode: "640"}
  - again
  - get_url: {url: "http://127.0.0.1:8000/file", dest: /srv/got/other, checksum: "sha1:1111111111111111111111111111111111111111"}
  - get_url: {url: "http://127.0.0.1:8000/missing", dest: /srv/got/other}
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
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 10 --speed-time 10 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "User-Agent: ansible-httpget"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8000/sums"
    proxy = ""

  probe: true
  stdout: "HTTP/1.0 200 OK\r\nServer: test\r\n\r\n5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03  file\n"
- task: 1
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 10 --speed-time 10 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "User-Agent: ansible-httpget"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8000/file"
    proxy = ""

  probe: true
  stdout: "HTTP/1.0 200 OK\r\nServer: test\r\n\r\nhello\n"
- task: 4
  command: '[C] [settings=$(while IFS= read -r line && [ -n "$line"…] --connect-timeout 10 --speed-time 10 --speed-limit 1 --header Expect: --header Accept: --suppress-connect-headers --include --request GET'
  input: |+
    header = "User-Agent: ansible-httpget"
    header = "Accept-Encoding: identity"
    url = "http://127.0.0.1:8000/missing"
    proxy = ""

  probe: true
  stdout: "HTTP/1.0 404 Not Found\r\n\r\n"
