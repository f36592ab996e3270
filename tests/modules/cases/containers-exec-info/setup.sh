#!/bin/sh
lab-app make app:1
docker tag app:1 other
docker network create --label a=1 inner
docker volume create --label a=1 data
docker volume create spare
docker run --detach --name one --label a=1 --network inner app:1
docker create --name idle --network none app:1
