image: reference+docker+python3-requests+python3-yaml
setup: |
  for number in $(seq 0 19); do lab-app publish app$number:1 hello; done
cases:
  docker_volume:
    size: 2
    reset: docker volume prune -af
    tasks: |
      - community.docker.docker_volume: {name: "bench{{ item }}"}
        loop: "{{ range(size) | list }}"

  docker_network:
    size: 2
    reset: docker network prune -f
    tasks: |
      - community.docker.docker_network: {name: "bench{{ item }}", ipam_config: [{subnet: "10.99.{{ item }}.0/24"}]}
        loop: "{{ range(size) | list }}"
    programs: ['for number in $(seq $SIZE); do docker network create --subnet 10.99.$number.0/24 bench$number; done', docker network ls]

  docker_image:
    size: 2
    reset: &no-images docker ps -aq | xargs -r docker rm -f; docker image prune -af
    tasks: |
      - community.docker.docker_image: {name: "localhost:5000/app{{ item }}:1", source: pull}
        loop: "{{ range(size) | list }}"
    programs: [&pull 'for number in $(seq 0 $((SIZE - 1))); do docker pull localhost:5000/app$number:1; done', docker images]

  docker_image_pull:
    size: 2
    reset: *no-images
    tasks: |
      - community.docker.docker_image_pull: {name: "localhost:5000/app{{ item }}:1"}
        loop: "{{ range(size) | list }}"
    programs: [*pull, *pull]

  docker_container:
    size: 1
    reset: &no-containers docker ps -aq | xargs -r docker rm -f; docker pull localhost:5000/app0:1
    tasks: |
      - community.docker.docker_container: {name: "bench{{ item }}", image: "localhost:5000/app0:1", network_mode: none, env: {NUMBER: "{{ item | string }}"}}
        loop: "{{ range(size) | list }}"
      - community.docker.docker_container_info: {name: "bench{{ item }}"}
        loop: "{{ range(size) | list }}"
    programs: ['for number in $(seq $SIZE); do docker run -d --network none --name bench$number localhost:5000/app0:1; done', docker ps]

  docker_compose_v2:
    size: 1
    reset: |
      docker ps -aq | xargs -r docker rm -f
      docker pull localhost:5000/app0:1
      mkdir -p /srv/app
      { echo services:; seq -f '  app%g: {image: "localhost:5000/app0:1", network_mode: none}' $SIZE; } >/srv/app/compose.yaml
    tasks: |
      - community.docker.docker_compose_v2: {project_src: /srv/app}
    programs:
      - &up cd /srv/app; docker compose up -d; docker compose ps; docker compose images
      - *up

  docker_login:
    size: 1
    reset: rm -rf /root/.docker
    tasks: |
      - community.docker.docker_login: {registry_url: "localhost:5001", username: lab-user, password: lab-password}
        loop: "{{ range(size) | list }}"

  docker_prune:
    size: 1
    reset: *no-containers
    tasks: |
      - community.docker.docker_prune: {containers: true, volumes: true}
        loop: "{{ range(size) | list }}"
