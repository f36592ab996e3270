# shellcheck shell=sh
# Writes the result of a job that nobody waits for, as JSON, and removes the job's other files.
# Arguments: the results file; `cmd` as JSON; the start; a sed script that escapes text; another
# that trims it.
export LC_ALL=C
file=$1 escape=$4 trim=$5
read -r status <"$file.status"

text() {
    printf '"%s": "' "$1"
    { tr -d '\000' <"$file.$1"; echo; } | sed "$escape" | tr -d '\n' | sed "$trim" | tr -d '\n'
    printf '", '
}

ran() {
    text stdout
    text stderr
    end=$(date '+%Y-%m-%d %H:%M:%S').000000
    took=$(($(date +%s) - $(stat -c %Y "$file")))
    printf '"changed": true, "rc": %s, "start": "%s", "end": "%s", ' "$status" "$1" "$end"
    printf '"delta": "%d:%02d:%02d.000000", ' $((took / 3600)) $((took / 60 % 60)) $((took % 60))
    [ "$status" = 0 ] && printf '"msg": ""' && return
    printf '"failed": true, "msg": "The command exited with a non-zero return code."'
}

umask 077
{
    printf '{"cmd": %s, ' "$2"
    case $status,$(cat "$file.start") in
        timeout,*) printf '"failed": true, "msg": "Timeout exceeded"' ;;
        *,directory) printf '"failed": true, "msg": "Unable to change directory before execution."' ;;
        *,program) printf '"failed": true, "rc": 2, "msg": "Error executing command."' ;;
        *) ran "$3" ;;
    esac
    printf '}'
} >"$file.new"
rm -f "$file.stdout" "$file.stderr" "$file.status" "$file.start" "$file.exit"
mv "$file.new" "$file"
