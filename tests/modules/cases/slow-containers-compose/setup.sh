#!/bin/sh
# shellcheck disable=SC2016,SC2164  # an odd name is the point, and this runs under `sh -eu`
lab-app publish web:1 hello
project() {
    mkdir -p "/srv/$1"
    cat >"/srv/$1/compose.yaml" <<'END'
services:
  web:
    image: localhost:5000/web:1
    environment: {WORD: "${WORD:-old}"}
    network_mode: none
END
}
for name in steady removed halted edited gone; do
    project $name
    docker compose --project-directory /srv/$name up --detach
done
docker rm --force removed-web-1
docker stop halted-web-1
echo WORD=new >/srv/edited/.env

project 'new $(one)'
cd '/srv/new $(one)'
echo WORD=filed >other.env
cat >more.yaml <<'END'
services:
  web:
    depends_on: {migrate: {condition: service_completed_successfully}}
  migrate: {image: "localhost:5000/web:1", command: "true", network_mode: none}
  extra: {image: "localhost:5000/web:1", profiles: [extra], volumes: ["data:/data"]}
  unused: {image: "localhost:5000/web:1", profiles: [unused]}
volumes: {data: {}}
END
mkdir /srv/broken /srv/empty
echo 'services: {web: {imagine: 1}}' >/srv/broken/compose.yaml
