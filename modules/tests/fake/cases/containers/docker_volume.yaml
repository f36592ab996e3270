lab: {image: plain+docker}
tasks:
  - docker_volume: {name: data, labels: {tier: db}}
  - again
  - docker_volume: {name: data, labels: {tier: web}, recreate: options-changed}
  - docker_volume: {name: other, driver_options: {nonsense: x}}
  - docker_volume: {name: data, state: absent}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /volumes/data? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 404 Not Found\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:03 GMT\r\nContent-Length: 39\r\nConnection: close\r\n\r\n{\"message\":\"get data: no such volume\"}\n"
- task: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /volumes/create? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 79\r\n\r\n{\"Name\": \"data\", \"Driver\": \"local\", \"DriverOpts\": {}, \"Labels\": {\"tier\": \"db\"}}"
  stdout: "HTTP/1.1 201 Created\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:03 GMT\r\nContent-Length: 170\r\nConnection: close\r\n\r\n{\"CreatedAt\":\"2027-01-03T02:11:03Z\",\"Driver\":\"local\",\"Labels\":{\"tier\":\"db\"},\"Mountpoint\":\"/var/lib/docker/volumes/data/_data\",\"Name\":\"data\",\"Options\":{},\"Scope\":\"local\"}\n"
- task: 1
  after: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /volumes/data? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:03 GMT\r\nContent-Length: 170\r\nConnection: close\r\n\r\n{\"CreatedAt\":\"2027-01-03T02:11:03Z\",\"Driver\":\"local\",\"Labels\":{\"tier\":\"db\"},\"Mountpoint\":\"/var/lib/docker/volumes/data/_data\",\"Name\":\"data\",\"Options\":{},\"Scope\":\"local\"}\n"
- task: 2
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /volumes/data? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:04 GMT\r\nContent-Length: 170\r\nConnection: close\r\n\r\n{\"CreatedAt\":\"2027-01-03T02:11:03Z\",\"Driver\":\"local\",\"Labels\":{\"tier\":\"db\"},\"Mountpoint\":\"/var/lib/docker/volumes/data/_data\",\"Name\":\"data\",\"Options\":{},\"Scope\":\"local\"}\n"
- task: 3
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "DELETE /volumes/data? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  stdout: "HTTP/1.1 204 No Content\r\nApi-Version: 1.45\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:04 GMT\r\nConnection: close\r\n\r\n"
- task: 3
  after: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /volumes/create? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 80\r\n\r\n{\"Name\": \"data\", \"Driver\": \"local\", \"DriverOpts\": {}, \"Labels\": {\"tier\": \"web\"}}"
  stdout: "HTTP/1.1 201 Created\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:05 GMT\r\nContent-Length: 171\r\nConnection: close\r\n\r\n{\"CreatedAt\":\"2027-01-03T02:11:05Z\",\"Driver\":\"local\",\"Labels\":{\"tier\":\"web\"},\"Mountpoint\":\"/var/lib/docker/volumes/data/_data\",\"Name\":\"data\",\"Options\":{},\"Scope\":\"local\"}\n"
- task: 3
  after: 2
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /volumes/data? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:05 GMT\r\nContent-Length: 171\r\nConnection: close\r\n\r\n{\"CreatedAt\":\"2027-01-03T02:11:05Z\",\"Driver\":\"local\",\"Labels\":{\"tier\":\"web\"},\"Mountpoint\":\"/var/lib/docker/volumes/data/_data\",\"Name\":\"data\",\"Options\":{},\"Scope\":\"local\"}\n"
- task: 4
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /volumes/other? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 404 Not Found\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:05 GMT\r\nContent-Length: 40\r\nConnection: close\r\n\r\n{\"message\":\"get other: no such volume\"}\n"
- task: 4
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /volumes/create? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 69\r\n\r\n{\"Name\": \"other\", \"Driver\": \"local\", \"DriverOpts\": {\"nonsense\": \"x\"}}"
  stdout: "HTTP/1.1 400 Bad Request\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:06 GMT\r\nContent-Length: 57\r\nConnection: close\r\n\r\n{\"message\":\"create other: invalid option: \\\"nonsense\\\"\"}\n"
- task: 5
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /volumes/data? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:06 GMT\r\nContent-Length: 171\r\nConnection: close\r\n\r\n{\"CreatedAt\":\"2027-01-03T02:11:05Z\",\"Driver\":\"local\",\"Labels\":{\"tier\":\"web\"},\"Mountpoint\":\"/var/lib/docker/volumes/data/_data\",\"Name\":\"data\",\"Options\":{},\"Scope\":\"local\"}\n"
- task: 5
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "DELETE /volumes/data? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  stdout: "HTTP/1.1 204 No Content\r\nApi-Version: 1.45\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:06 GMT\r\nConnection: close\r\n\r\n"
