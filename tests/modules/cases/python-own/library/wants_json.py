#!/usr/bin/python
# WANT_JSON
import json
import sys

with open(sys.argv[1]) as file:
    given = json.load(file)
print(json.dumps({"seen": [given["items"], given["_ansible_check_mode"]]}))
