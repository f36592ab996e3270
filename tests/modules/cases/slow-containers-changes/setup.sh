#!/bin/sh
lab-app make app:1 one 'ENV FROM_IMAGE=1' 'LABEL from=image' 'VOLUME /cache'
lab-app make app:2 two
docker tag app:1 app:alias
docker network create front
docker network create back
create() {
    name=$1
    shift
    docker create --name "$name" --label original=yes --env A=1 --env B=2 --memory 64m --memory-swap 256m "$@" app:1
}
for name in subset strict ignored limits cpus image alias; do
    create $name --network none
done
for name in halted running paused restarted removed; do
    create $name --network none
done
docker start running paused restarted removed
create joined --network front
create moved --network front
create ported --publish 0.0.0.0:8080:80 --publish 0.0.0.0:8081:81 --volume /srv:/srv:rw
