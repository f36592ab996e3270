#!/bin/sh
for file in /root/.docker/config.json /etc/other/* /etc/helped/*; do
    stat -c '%n %a' "$file" && cat "$file" && echo
done
stat -c '%n %a' /root/.docker
docker images --format '{{.Repository}}:{{.Tag}}' | sort
docker run --rm --network none localhost:5000/moving:1 cat /www/index.html
