lab:
  image: plain+docker
  setup: |
    lab-app make app:1
    mkdir /srv/site
    echo 'services: {web: {image: "app:1", stop_grace_period: 0s}}' >/srv/site/compose.yaml
tasks:
  - docker_compose_v2: {project_src: /srv/site}
  - again
  - docker_compose_v2: {project_src: /srv/site, state: stopped}
  - docker_compose_v2: {project_src: /srv/site, state: absent}
  - docker_compose_v2: {project_src: /srv/missing}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv/site/compose.yaml: |
    services: {web: {image: "app:1", stop_grace_period: 0s}}
commands:
- task: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site ps --format json --all --no-trunc
  probe: true
- task: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site images --format json
  probe: true
  stdout: |
    []
- task: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site config --format json --
  probe: true
  stdout: |-
    {
      "name": "site",
      "networks": {
        "default": {
          "name": "site_default",
          "ipam": {}
        }
      },
      "services": {
        "web": {
          "command": null,
          "entrypoint": null,
          "image": "app:1",
          "networks": {
            "default": null
          },
          "stop_grace_period": "0s"
        }
      }
    }
- task: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site --dry-run up --detach --no-color --quiet-pull --no-start --
  probe: true
  stderr: |2
     DRY-RUN MODE -  Network site_default  Creating
     DRY-RUN MODE -  Network site_default  Created
     DRY-RUN MODE -  Container site-web-1  Creating
     DRY-RUN MODE -  Container site-web-1  Created
- task: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site up --detach --no-color --quiet-pull --
  stderr: |2
     Network site_default  Creating
     Network site_default  Created
     Container site-web-1  Creating
     Container site-web-1  Created
     Container site-web-1  Starting
     Container site-web-1  Started
- task: 1
  after: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site ps --format json --all --no-trunc
  probe: true
  stdout: |
    {"Command":"\"serve\"","CreatedAt":"2027-01-03 02:10:12 +0000 UTC","ExitCode":0,"Health":"","ID":"51d3c68b6312ebe96f025b5005dd828b70c339ac4ff3f4d7be71e19afc9b61c4","Image":"app:1","Labels":"com.docker.compose.config-hash=a2989f113ec237dcd8d23fcc2ca1c6e2484471d3b58b3f01d2f80320d22e0190,com.docker.compose.depends_on=,com.docker.compose.project=site,com.docker.compose.project.working_dir=/srv/site,com.docker.compose.version=2.26.1,com.docker.compose.container-number=1,com.docker.compose.image=sha256:6b1d5e53b3bd055c7952b31af8b8f315e0482d4b5bde3df28e527df664acba78,com.docker.compose.oneoff=False,com.docker.compose.project.config_files=/srv/site/compose.yaml,com.docker.compose.service=web","LocalVolumes":"0","Mounts":"","Name":"site-web-1","Names":"site-web-1","Networks":"site_default","Ports":"80/tcp","Project":"site","Publishers":[{"URL":"","TargetPort":80,"PublishedPort":0,"Protocol":"tcp"}],"RunningFor":"2 seconds ago","Service":"web","Size":"0B","State":"running","Status":"Up Less than a second"}
- task: 1
  after: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site images --format json
  probe: true
  stdout: |
    [{"ID":"sha256:6b1d5e53b3bd055c7952b31af8b8f315e0482d4b5bde3df28e527df664acba78","ContainerName":"site-web-1","Repository":"app","Tag":"1","Size":1985534}]
- task: 2
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site ps --format json --all --no-trunc
  probe: true
  stdout: |
    {"Command":"\"serve\"","CreatedAt":"2027-01-03 02:10:12 +0000 UTC","ExitCode":0,"Health":"","ID":"51d3c68b6312ebe96f025b5005dd828b70c339ac4ff3f4d7be71e19afc9b61c4","Image":"app:1","Labels":"com.docker.compose.config-hash=a2989f113ec237dcd8d23fcc2ca1c6e2484471d3b58b3f01d2f80320d22e0190,com.docker.compose.depends_on=,com.docker.compose.project=site,com.docker.compose.project.config_files=/srv/site/compose.yaml,com.docker.compose.service=web,com.docker.compose.container-number=1,com.docker.compose.image=sha256:6b1d5e53b3bd055c7952b31af8b8f315e0482d4b5bde3df28e527df664acba78,com.docker.compose.oneoff=False,com.docker.compose.project.working_dir=/srv/site,com.docker.compose.version=2.26.1","LocalVolumes":"0","Mounts":"","Name":"site-web-1","Names":"site-web-1","Networks":"site_default","Ports":"80/tcp","Project":"site","Publishers":[{"URL":"","TargetPort":80,"PublishedPort":0,"Protocol":"tcp"}],"RunningFor":"7 seconds ago","Service":"web","Size":"0B","State":"running","Status":"Up 5 seconds"}
- task: 2
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site --dry-run up --detach --no-color --quiet-pull --no-start --
  probe: true
  stderr: |2
     DRY-RUN MODE -  Container site-web-1  Running
- task: 3
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site ps --format json --all --no-trunc
  probe: true
  stdout: |
    {"Command":"\"serve\"","CreatedAt":"2027-01-03 02:10:12 +0000 UTC","ExitCode":0,"Health":"","ID":"51d3c68b6312ebe96f025b5005dd828b70c339ac4ff3f4d7be71e19afc9b61c4","Image":"app:1","Labels":"com.docker.compose.container-number=1,com.docker.compose.oneoff=False,com.docker.compose.project=site,com.docker.compose.project.config_files=/srv/site/compose.yaml,com.docker.compose.project.working_dir=/srv/site,com.docker.compose.version=2.26.1,com.docker.compose.depends_on=,com.docker.compose.image=sha256:6b1d5e53b3bd055c7952b31af8b8f315e0482d4b5bde3df28e527df664acba78,com.docker.compose.service=web,com.docker.compose.config-hash=a2989f113ec237dcd8d23fcc2ca1c6e2484471d3b58b3f01d2f80320d22e0190","LocalVolumes":"0","Mounts":"","Name":"site-web-1","Names":"site-web-1","Networks":"site_default","Ports":"80/tcp","Project":"site","Publishers":[{"URL":"","TargetPort":80,"PublishedPort":0,"Protocol":"tcp"}],"RunningFor":"13 seconds ago","Service":"web","Size":"0B","State":"running","Status":"Up 11 seconds"}
- task: 3
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site up --detach --no-color --quiet-pull --no-start --
  stderr: |2
     Container site-web-1  Running
- task: 3
  after: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site ps --format json --all --no-trunc
  probe: true
  stdout: |
    {"Command":"\"serve\"","CreatedAt":"2027-01-03 02:10:12 +0000 UTC","ExitCode":0,"Health":"","ID":"51d3c68b6312ebe96f025b5005dd828b70c339ac4ff3f4d7be71e19afc9b61c4","Image":"app:1","Labels":"com.docker.compose.project.config_files=/srv/site/compose.yaml,com.docker.compose.version=2.26.1,com.docker.compose.config-hash=a2989f113ec237dcd8d23fcc2ca1c6e2484471d3b58b3f01d2f80320d22e0190,com.docker.compose.image=sha256:6b1d5e53b3bd055c7952b31af8b8f315e0482d4b5bde3df28e527df664acba78,com.docker.compose.oneoff=False,com.docker.compose.project.working_dir=/srv/site,com.docker.compose.service=web,com.docker.compose.container-number=1,com.docker.compose.depends_on=,com.docker.compose.project=site","LocalVolumes":"0","Mounts":"","Name":"site-web-1","Names":"site-web-1","Networks":"site_default","Ports":"80/tcp","Project":"site","Publishers":[{"URL":"","TargetPort":80,"PublishedPort":0,"Protocol":"tcp"}],"RunningFor":"18 seconds ago","Service":"web","Size":"0B","State":"running","Status":"Up 16 seconds"}
- task: 3
  after: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site stop --
  stderr: |2
     Container site-web-1  Stopping
     Container site-web-1  Stopped
- task: 3
  after: 2
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site ps --format json --all --no-trunc
  probe: true
  stdout: |
    {"Command":"\"serve\"","CreatedAt":"2027-01-03 02:10:12 +0000 UTC","ExitCode":0,"Health":"","ID":"51d3c68b6312ebe96f025b5005dd828b70c339ac4ff3f4d7be71e19afc9b61c4","Image":"app:1","Labels":"com.docker.compose.oneoff=False,com.docker.compose.project.working_dir=/srv/site,com.docker.compose.service=web,com.docker.compose.project=site,com.docker.compose.project.config_files=/srv/site/compose.yaml,com.docker.compose.version=2.26.1,com.docker.compose.config-hash=a2989f113ec237dcd8d23fcc2ca1c6e2484471d3b58b3f01d2f80320d22e0190,com.docker.compose.container-number=1,com.docker.compose.depends_on=,com.docker.compose.image=sha256:6b1d5e53b3bd055c7952b31af8b8f315e0482d4b5bde3df28e527df664acba78","LocalVolumes":"0","Mounts":"","Name":"site-web-1","Names":"site-web-1","Networks":"site_default","Ports":"","Project":"site","Publishers":null,"RunningFor":"21 seconds ago","Service":"web","Size":"0B","State":"exited","Status":"Exited (0) 1 second ago"}
- task: 4
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site ps --format json --all --no-trunc
  probe: true
  stdout: |
    {"Command":"\"serve\"","CreatedAt":"2027-01-03 02:10:12 +0000 UTC","ExitCode":0,"Health":"","ID":"51d3c68b6312ebe96f025b5005dd828b70c339ac4ff3f4d7be71e19afc9b61c4","Image":"app:1","Labels":"com.docker.compose.version=2.26.1,com.docker.compose.config-hash=a2989f113ec237dcd8d23fcc2ca1c6e2484471d3b58b3f01d2f80320d22e0190,com.docker.compose.container-number=1,com.docker.compose.depends_on=,com.docker.compose.image=sha256:6b1d5e53b3bd055c7952b31af8b8f315e0482d4b5bde3df28e527df664acba78,com.docker.compose.oneoff=False,com.docker.compose.project=site,com.docker.compose.project.working_dir=/srv/site,com.docker.compose.project.config_files=/srv/site/compose.yaml,com.docker.compose.service=web","LocalVolumes":"0","Mounts":"","Name":"site-web-1","Names":"site-web-1","Networks":"site_default","Ports":"","Project":"site","Publishers":null,"RunningFor":"25 seconds ago","Service":"web","Size":"0B","State":"exited","Status":"Exited (0) 5 seconds ago"}
- task: 4
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site '--profile=*' config --format json
  probe: true
  stdout: |-
    {
      "name": "site",
      "networks": {
        "default": {
          "name": "site_default",
          "ipam": {}
        }
      },
      "services": {
        "web": {
          "command": null,
          "entrypoint": null,
          "image": "app:1",
          "networks": {
            "default": null
          },
          "stop_grace_period": "0s"
        }
      }
    }
- task: 4
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site --dry-run down --
  probe: true
  stderr: |2
     DRY-RUN MODE -  Container site-web-1  Stopping
     DRY-RUN MODE -  Container site-web-1  Stopped
     DRY-RUN MODE -  Container site-web-1  Removing
     DRY-RUN MODE -  Container site-web-1  Removed
     DRY-RUN MODE -  Network site_default  Removing
     DRY-RUN MODE -  Network site_default  Removed
- task: 4
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site down --
  stderr: |2
     Container site-web-1  Stopping
     Container site-web-1  Stopped
     Container site-web-1  Removing
     Container site-web-1  Removed
     Network site_default  Removing
     Network site_default  Removed
- task: 4
  after: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site ps --format json --all --no-trunc
  probe: true
- task: 4
  after: 1
  command: cd /srv/site; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/site images --format json
  probe: true
  stdout: |
    []
- task: 5
  command: cd /srv/missing; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/missing ps --format json --all --no-trunc
  probe: true
  status: 1
  stderr: |
    cannot enter /srv/missing: No such file or directory
  start_failure: Directory
- task: 5
  command: cd /srv/missing; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/missing images --format json
  probe: true
  status: 1
  stderr: |
    cannot enter /srv/missing: No such file or directory
  start_failure: Directory
- task: 5
  command: cd /srv/missing; DOCKER_TLS= DOCKER_TLS_VERIFY= DOCKER_API_VERSION= COMPOSE_PROGRESS=plain COMPOSE_STATUS_STDOUT=false [C] docker --host unix:///var/run/docker.sock compose --ansi never --project-directory /srv/missing config --format json --
  probe: true
  status: 1
  stderr: |
    cannot enter /srv/missing: No such file or directory
  start_failure: Directory
