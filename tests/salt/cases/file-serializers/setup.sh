#!/bin/sh
echo '{"kept": 1, "deep": {"a": 1, "list": [1]}}' >merged.json
echo '{"kept":   1}' >same.json
printf '# note\nkept: 1\n' >merged.yaml
printf '[main]\nkept = 1\n' >merged.ini
echo '{' >broken.json
