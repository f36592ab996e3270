#!/bin/sh
base=$(docker inspect --format '{{.Id}}' base)
for name in $(docker ps --all --format '{{.Names}}' | sort); do
    docker inspect "$name" --format '{{.Name}} {{.State.Status}}
{{json .Config}}
{{json .HostConfig}}
{{range $name, $net := .NetworkSettings.Networks}}{{$name}} {{json $net.IPAMConfig}} {{$net.Aliases}} {{$net.Links}} {{$net.DriverOpts}}; {{end}}' |
        sed -E "s/$base/BASE/g"'; s/\b[0-9a-f]{12}\b/ID/g; s/,"(Masked|Readonly)Paths":\[[^]]*\]//g; s/,"[A-Za-z]+":(null|""|0|false)//g; s/,"([A-Z])/\n  "\1/g'
done
