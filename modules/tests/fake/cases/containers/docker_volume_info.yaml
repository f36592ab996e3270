lab:
  image: plain+docker
  setup: docker volume create data
tasks:
  - docker_volume_info: {name: data}
  - docker_volume_info: {name: missing}
  - docker_volume_info: {name: ""}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /volumes/data? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Mon, 04 Jan 2027 15:24:36 GMT\r\nContent-Length: 163\r\nConnection: close\r\n\r\n{\"CreatedAt\":\"2027-01-04T15:24:35Z\",\"Driver\":\"local\",\"Labels\":null,\"Mountpoint\":\"/var/lib/docker/volumes/data/_data\",\"Name\":\"data\",\"Options\":null,\"Scope\":\"local\"}\n"
- task: 2
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /volumes/missing? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 404 Not Found\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Mon, 04 Jan 2027 15:24:36 GMT\r\nContent-Length: 42\r\nConnection: close\r\n\r\n{\"message\":\"get missing: no such volume\"}\n"
- task: 3
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /volumes/? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 404 Not Found\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Mon, 04 Jan 2027 15:24:37 GMT\r\nContent-Length: 34\r\nConnection: close\r\n\r\n{\"message\":\"get: no such volume\"}\n"
