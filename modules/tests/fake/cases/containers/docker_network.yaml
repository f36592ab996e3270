lab: {image: plain+docker}
tasks:
  - docker_network: {name: front, ipam_config: [{subnet: 10.77.0.0/24}]}
  - again
  - docker_network: {name: front, ipam_config: [{subnet: 10.78.0.0/24}]}
  - docker_network: {name: back, ipam_config: [{subnet: 10.78.0.0/24}]}
  - docker_network: {name: front, state: absent}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /networks/front? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 404 Not Found\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:54 GMT\r\nContent-Length: 38\r\nConnection: close\r\n\r\n{\"message\":\"network front not found\"}\n"
- task: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /networks/create? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 111\r\n\r\n{\"Driver\": \"bridge\", \"IPAM\": {\"Config\": [{\"Subnet\": \"10.77.0.0/24\"}]}, \"Name\": \"front\", \"CheckDuplicate\": true}"
  stdout: "HTTP/1.1 201 Created\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:55 GMT\r\nContent-Length: 87\r\nConnection: close\r\n\r\n{\"Id\":\"71583aabd62553338ad21ac92f55ee822d4b5738b151db44e3f3690211f20dd2\",\"Warning\":\"\"}\n"
- task: 1
  after: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /networks/front? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:55 GMT\r\nContent-Length: 405\r\nConnection: close\r\n\r\n{\"Name\":\"front\",\"Id\":\"71583aabd62553338ad21ac92f55ee822d4b5738b151db44e3f3690211f20dd2\",\"Created\":\"2027-01-03T02:10:54.863604486Z\",\"Scope\":\"local\",\"Driver\":\"bridge\",\"EnableIPv6\":false,\"IPAM\":{\"Driver\":\"default\",\"Options\":null,\"Config\":[{\"Subnet\":\"10.77.0.0/24\"}]},\"Internal\":false,\"Attachable\":false,\"Ingress\":false,\"ConfigFrom\":{\"Network\":\"\"},\"ConfigOnly\":false,\"Containers\":{},\"Options\":{},\"Labels\":{}}\n"
- task: 2
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /networks/front? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:56 GMT\r\nContent-Length: 405\r\nConnection: close\r\n\r\n{\"Name\":\"front\",\"Id\":\"71583aabd62553338ad21ac92f55ee822d4b5738b151db44e3f3690211f20dd2\",\"Created\":\"2027-01-03T02:10:54.863604486Z\",\"Scope\":\"local\",\"Driver\":\"bridge\",\"EnableIPv6\":false,\"IPAM\":{\"Driver\":\"default\",\"Options\":null,\"Config\":[{\"Subnet\":\"10.77.0.0/24\"}]},\"Internal\":false,\"Attachable\":false,\"Ingress\":false,\"ConfigFrom\":{\"Network\":\"\"},\"ConfigOnly\":false,\"Containers\":{},\"Options\":{},\"Labels\":{}}\n"
- task: 3
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "DELETE /networks/71583aabd62553338ad21ac92f55ee822d4b5738b151db44e3f3690211f20dd2? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  stdout: "HTTP/1.1 204 No Content\r\nApi-Version: 1.45\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:57 GMT\r\nConnection: close\r\n\r\n"
- task: 3
  after: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /networks/create? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 111\r\n\r\n{\"Driver\": \"bridge\", \"IPAM\": {\"Config\": [{\"Subnet\": \"10.78.0.0/24\"}]}, \"Name\": \"front\", \"CheckDuplicate\": true}"
  stdout: "HTTP/1.1 201 Created\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:59 GMT\r\nContent-Length: 87\r\nConnection: close\r\n\r\n{\"Id\":\"259b7b33b45b696d3ba59990c9c12f64389e0ae72fd3a21867141d21d494d46b\",\"Warning\":\"\"}\n"
- task: 3
  after: 2
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /networks/front? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:59 GMT\r\nContent-Length: 405\r\nConnection: close\r\n\r\n{\"Name\":\"front\",\"Id\":\"259b7b33b45b696d3ba59990c9c12f64389e0ae72fd3a21867141d21d494d46b\",\"Created\":\"2027-01-03T02:10:58.249285524Z\",\"Scope\":\"local\",\"Driver\":\"bridge\",\"EnableIPv6\":false,\"IPAM\":{\"Driver\":\"default\",\"Options\":null,\"Config\":[{\"Subnet\":\"10.78.0.0/24\"}]},\"Internal\":false,\"Attachable\":false,\"Ingress\":false,\"ConfigFrom\":{\"Network\":\"\"},\"ConfigOnly\":false,\"Containers\":{},\"Options\":{},\"Labels\":{}}\n"
- task: 4
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /networks/back? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 404 Not Found\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:10:59 GMT\r\nContent-Length: 37\r\nConnection: close\r\n\r\n{\"message\":\"network back not found\"}\n"
- task: 4
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "POST /networks/create? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 110\r\n\r\n{\"Driver\": \"bridge\", \"IPAM\": {\"Config\": [{\"Subnet\": \"10.78.0.0/24\"}]}, \"Name\": \"back\", \"CheckDuplicate\": true}"
  stdout: "HTTP/1.1 403 Forbidden\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:00 GMT\r\nContent-Length: 65\r\nConnection: close\r\n\r\n{\"message\":\"Pool overlaps with other one on this address space\"}\n"
- task: 5
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /networks/front? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:00 GMT\r\nContent-Length: 405\r\nConnection: close\r\n\r\n{\"Name\":\"front\",\"Id\":\"259b7b33b45b696d3ba59990c9c12f64389e0ae72fd3a21867141d21d494d46b\",\"Created\":\"2027-01-03T02:10:58.249285524Z\",\"Scope\":\"local\",\"Driver\":\"bridge\",\"EnableIPv6\":false,\"IPAM\":{\"Driver\":\"default\",\"Options\":null,\"Config\":[{\"Subnet\":\"10.78.0.0/24\"}]},\"Internal\":false,\"Attachable\":false,\"Ingress\":false,\"ConfigFrom\":{\"Network\":\"\"},\"ConfigOnly\":false,\"Containers\":{},\"Options\":{},\"Labels\":{}}\n"
- task: 5
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "DELETE /networks/259b7b33b45b696d3ba59990c9c12f64389e0ae72fd3a21867141d21d494d46b? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  stdout: "HTTP/1.1 204 No Content\r\nApi-Version: 1.45\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Sun, 03 Jan 2027 02:11:01 GMT\r\nConnection: close\r\n\r\n"
