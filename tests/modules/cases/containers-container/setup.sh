#!/bin/sh
lab-app make app:1 one 'ENV FROM_IMAGE=1' 'LABEL from=image' 'VOLUME /cache'
lab-app publish web:1
docker network create --subnet 10.77.0.0/24 front
docker network create --opt com.docker.network.bridge.host_binding_ipv4=127.0.0.2 back
docker run --detach --name base --network none app:1
printf '# a comment\nFILED=a=b\n\nBOTH=file\n' >/etc/app.env
