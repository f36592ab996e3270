#!/bin/sh
# shellcheck disable=SC2016  # the dollar signs are meant for Docker
lab-app publish web:1
lab-app make base:1
lab-app make saved:1
docker save --output /srv/saved.tar saved:1
docker rmi saved:1
docker tag base:1 doomed:1
lab-app make taken:1
mkdir '/srv/my build'
printf 'FROM base:1\nARG WORD\nRUN echo "$WORD" >/www/index.html\n' >'/srv/my build/Other'
