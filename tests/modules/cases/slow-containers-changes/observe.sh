#!/bin/sh
# shellcheck disable=SC2016  # the dollar signs are meant for Docker
docker ps --all --quiet | xargs docker inspect --format '{{.Name}} {{.State.Status}} original={{index .Config.Labels "original"}} {{len .Config.Env}}
{{- ""}} {{.HostConfig.Memory}} {{.HostConfig.NanoCpus}} {{.HostConfig.RestartPolicy.Name}} {{printf "%.7s" .Config.Image}}
{{- range $name, $_ := .NetworkSettings.Networks}} {{$name}}{{end}}' | sort
docker volume ls --quiet | wc -l
