#!/bin/sh
docker images --format '{{.Repository}}:{{.Tag}}' | sort
docker inspect --format '{{.Config.Labels}}' built:2
docker run --rm --pull never --network none built:2 cat /www/index.html
docker run --rm --network none taken:1 cat /www/index.html
curl -s localhost:5000/v2/pushed/tags/list
tar -xOf /srv/base.tar manifest.json | grep -o '"RepoTags":[^]]*'
