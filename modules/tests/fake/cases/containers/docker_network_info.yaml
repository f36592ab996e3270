lab:
  image: plain+docker
  setup: docker network create inner
tasks:
  - docker_network_info: {name: inner}
  - docker_network_info: {name: missing}
  - docker_network_info: {name: ""}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /networks/inner? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Mon, 04 Jan 2027 15:24:34 GMT\r\nContent-Length: 427\r\nConnection: close\r\n\r\n{\"Name\":\"inner\",\"Id\":\"a940e91f804098bb279f1f73fc3a2aa869d4497a9093c9fc33d6e78912401bd5\",\"Created\":\"2027-01-04T15:24:32.851252043Z\",\"Scope\":\"local\",\"Driver\":\"bridge\",\"EnableIPv6\":false,\"IPAM\":{\"Driver\":\"default\",\"Options\":{},\"Config\":[{\"Subnet\":\"172.18.0.0/16\",\"Gateway\":\"172.18.0.1\"}]},\"Internal\":false,\"Attachable\":false,\"Ingress\":false,\"ConfigFrom\":{\"Network\":\"\"},\"ConfigOnly\":false,\"Containers\":{},\"Options\":{},\"Labels\":{}}\n"
- task: 2
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /networks/missing? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 404 Not Found\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Mon, 04 Jan 2027 15:24:34 GMT\r\nContent-Length: 40\r\nConnection: close\r\n\r\n{\"message\":\"network missing not found\"}\n"
- task: 3
  command: DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= PATIENCE=60 [C] [set -- "$@" system dial-stdio [ "$PATIENCE" = 0 ] …] docker --host unix:///var/run/docker.sock
  input: "GET /networks/? HTTP/1.1\r\nHost: docker\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 0\r\n\r\n"
  probe: true
  stdout: "HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nContent-Type: application/json\r\nDocker-Experimental: false\r\nOstype: linux\r\nServer: Docker/26.1.5+dfsg1 (linux)\r\nDate: Mon, 04 Jan 2027 15:24:34 GMT\r\nContent-Length: 1906\r\nConnection: close\r\n\r\n[{\"Name\":\"inner\",\"Id\":\"a940e91f804098bb279f1f73fc3a2aa869d4497a9093c9fc33d6e78912401bd5\",\"Created\":\"2027-01-04T15:24:32.851252043Z\",\"Scope\":\"local\",\"Driver\":\"bridge\",\"EnableIPv6\":false,\"IPAM\":{\"Driver\":\"default\",\"Options\":{},\"Config\":[{\"Subnet\":\"172.18.0.0/16\",\"Gateway\":\"172.18.0.1\"}]},\"Internal\":false,\"Attachable\":false,\"Ingress\":false,\"ConfigFrom\":{\"Network\":\"\"},\"ConfigOnly\":false,\"Containers\":{},\"Options\":{},\"Labels\":{}},{\"Name\":\"none\",\"Id\":\"4dfa44fb5ec698761d444f1913850e5a1706744e61c4781302afc979d5e8f898\",\"Created\":\"2027-01-04T15:24:31.845374752Z\",\"Scope\":\"local\",\"Driver\":\"null\",\"EnableIPv6\":false,\"IPAM\":{\"Driver\":\"default\",\"Options\":null,\"Config\":null},\"Internal\":false,\"Attachable\":false,\"Ingress\":false,\"ConfigFrom\":{\"Network\":\"\"},\"ConfigOnly\":false,\"Containers\":{},\"Options\":{},\"Labels\":{}},{\"Name\":\"host\",\"Id\":\"12f8f47e3d3afcdba8e038e4ce65c0c899598eceb0f50d60676ee73807fb7082\",\"Created\":\"2027-01-04T15:24:31.883343892Z\",\"Scope\":\"local\",\"Driver\":\"host\",\"EnableIPv6\":false,\"IPAM\":{\"Driver\":\"default\",\"Options\":null,\"Config\":null},\"Internal\":false,\"Attachable\":false,\"Ingress\":false,\"ConfigFrom\":{\"Network\":\"\"},\"ConfigOnly\":false,\"Containers\":{},\"Options\":{},\"Labels\":{}},{\"Name\":\"bridge\",\"Id\":\"a374c7fa88603bac58cafa3db1de1ff084ccbd7cf2214c19afe7e9358658056f\",\"Created\":\"2027-01-04T15:24:31.953492762Z\",\"Scope\":\"local\",\"Driver\":\"bridge\",\"EnableIPv6\":false,\"IPAM\":{\"Driver\":\"default\",\"Options\":null,\"Config\":[{\"Subnet\":\"172.17.0.0/16\",\"Gateway\":\"172.17.0.1\"}]},\"Internal\":false,\"Attachable\":false,\"Ingress\":false,\"ConfigFrom\":{\"Network\":\"\"},\"ConfigOnly\":false,\"Containers\":{},\"Options\":{\"com.docker.network.bridge.default_bridge\":\"true\",\"com.docker.network.bridge.enable_icc\":\"true\",\"com.docker.network.bridge.enable_ip_masquerade\":\"true\",\"com.docker.network.bridge.host_binding_ipv4\":\"0.0.0.0\",\"com.docker.network.bridge.name\":\"docker0\",\"com.docker.network.driver.mtu\":\"1500\"},\"Labels\":{}}]\n"
