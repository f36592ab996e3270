# Docker's repository and its signing key. Debian 12 itself has no Compose v2. With "" no repository is added.
docker_repository: https://download.docker.com/linux/{{ ansible_facts['distribution'] | lower }}
docker_repository_key: "{{ docker_repository }}/gpg"

# What to install on a host that lacks the engine, and on one that lacks `docker compose`. What works is kept,
# wherever it came from, since replacing an engine stops every container.
docker_engine_packages: [docker-ce, docker-ce-cli, containerd.io]
docker_compose_packages: [docker-compose-plugin]

# Settings for /etc/docker/daemon.json. Others in that file stay. A change restarts the engine, and with it the
# containers unless live-restore was on already.
docker_daemon_options:
  live-restore: true
  # Unlike Docker's default, this driver rotates its logs.
  log-driver: local

# Accounts that may use Docker. That is as good as being root.
docker_users: []
