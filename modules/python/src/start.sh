# shellcheck shell=sh
# FOLDER MARKER INTERPRETER...: hands over to serve.py, with the first interpreter that there is.
# An interpreter may be several words, as `/usr/bin/env python3` is.
folder=$1 marker=$2
shift 2
for interpreter do
    command -v "${interpreter%% *}" >/dev/null || continue
    # shellcheck disable=SC2086
    $interpreter -c 'import sys; sys.exit(sys.version_info < (3, 7))' </dev/null || continue
    # shellcheck disable=SC2086
    exec $interpreter "$folder/serve.py" "$marker" "$@"
done
rm -rf "$folder"
exit 127
