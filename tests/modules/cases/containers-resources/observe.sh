#!/bin/sh
docker network ls --quiet --filter type=custom | xargs docker network inspect --format \
    '{{.Name}} {{.Driver}} {{.Internal}} {{.Attachable}} {{.Labels}} {{.Options}} {{range .Containers}}{{.Name}} {{end}}' | sort
docker network inspect --format '{{json .IPAM}}' new
docker volume ls --quiet | xargs docker volume inspect --format '{{.Name}} {{.Driver}} {{.Labels}} {{.Options}}'
docker ps --all --format '{{.Names}}' | sort
docker images --format '{{.Repository}}' | sort
