lab:
  image: plain+docker
  setup: lab-app make app:1; docker create --name old app:1; docker network create unused
tasks:
  - docker_prune: {containers: true, networks: true}
  - again
  - docker_prune: {images: true, images_filters: {nonsense: x}}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=0 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /containers/prune?filters=%7B%7D HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:58 GMT\r\nContent-Length: 110\r\nConnection: close\r\n\r\n{\"ContainersDeleted\":[\"4c455731f8ce775b2c7ba4faa4d514e5581f62006ad3e80a76918b4e694ce3e2\"],\"SpaceReclaimed\":0}\n"
- task: 1
  after: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=0 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /networks/prune?filters=%7B%7D HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:59 GMT\r\nContent-Length: 31\r\nConnection: close\r\n\r\n{\"NetworksDeleted\":[\"unused\"]}\n"
- task: 2
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=0 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /containers/prune?filters=%7B%7D HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:59 GMT\r\nContent-Length: 46\r\nConnection: close\r\n\r\n{\"ContainersDeleted\":null,\"SpaceReclaimed\":0}\n"
- task: 2
  after: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=0 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /networks/prune?filters=%7B%7D HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:59 GMT\r\nContent-Length: 25\r\nConnection: close\r\n\r\n{\"NetworksDeleted\":null}\n"
- task: 3
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=0 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /images/prune?filters=%7B%22nonsense%22%3A%20%5B%22x%22%5D%7D HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  stdout: "HTTP/1.1 400 Bad Request\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:59 GMT\r\nContent-Length: 40\r\nConnection: close\r\n\r\n{\"message\":\"invalid filter 'nonsense'\"}\n"
