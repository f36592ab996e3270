#!/bin/sh
lab-app make app:1
for name in kept changing leaving; do
    docker network create --label a=1 $name
    docker volume create --label a=1 $name
done
docker run --detach --name one --network kept app:1
docker run --detach --name two --network leaving app:1
docker create --name idle --label prune=me --network none app:1
docker create --name spared --network none app:1
docker network create --label prune=me unused
docker volume create --label prune=me unused
lab-app make unused:1 unused 'LABEL prune=me'
