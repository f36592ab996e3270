#!/bin/sh
docker ps --all --format '{{.Names}} {{.State}} {{.Image}}' | sort
docker inspect --format '{{.Name}} {{.Config.Env}}' edited-web-1 fresh-web-1 inline-web-1
docker network ls --format '{{.Name}}' | sort
docker volume ls --quiet
