lab:
  image: plain+docker
  setup: lab-app registry
tasks:
  - docker_login: {registry_url: "localhost:5001", username: lab-user, password: not-the-password}
  - docker_login: {registry_url: "localhost:5001", username: lab-user, password: lab-password}
  - again
  - docker_login: {registry_url: "localhost:5001", state: absent}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /root:
    kind: Directory
    mode: '700'
commands:
- task: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /auth? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 91\r\n\r\n{\"username\": \"lab-user\", \"password\": \"not-the-password\", \"serveraddress\": \"localhost:5001\"}"
  probe: true
  stdout: "HTTP/1.1 500 Internal Server Error\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:47 GMT\r\nContent-Length: 94\r\nConnection: close\r\n\r\n{\"message\":\"login attempt to http://localhost:5001/v2/ failed with status: 401 Unauthorized\"}\n"
- task: 2
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /auth? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 87\r\n\r\n{\"username\": \"lab-user\", \"password\": \"lab-password\", \"serveraddress\": \"localhost:5001\"}"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:47 GMT\r\nContent-Length: 48\r\nConnection: close\r\n\r\n{\"IdentityToken\":\"\",\"Status\":\"Login Succeeded\"}\n"
