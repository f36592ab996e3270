#!/usr/bin/python
import getpass
import os
import time

from ansible.module_utils import notes
from ansible.module_utils.basic import AnsibleModule

module = AnsibleModule(
    argument_spec={
        "path": {"type": "path", "required": True},
        "text": {"default": ""},
        "token": {"no_log": True},
        "pause": {"type": "int", "default": 0},
    },
    supports_check_mode=True,
)
path, text = module.params["path"], module.params["text"]
time.sleep(module.params["pause"])
if text == "refuse":
    module.fail_json(msg="refused", code=7)
if text == "crash":
    raise ValueError("crashed")
before = notes.read(path)
if before != text and not module.check_mode:
    with open(path, "w") as file:
        file.write(text)
leaked = [hasattr(notes, "mark"), os.environ.get("MARK"), os.getcwd() == "/srv"]
notes.mark = os.environ["MARK"] = "left"
os.chdir("/srv")
print("noise before the result")
module.warn("a warning")
module.exit_json(
    changed=before != text,
    diff={"before": before, "after": text},
    seen=[
        leaked,
        os.environ.get("COLOUR"),
        getpass.getuser(),
        module.params["token"],
        module._diff,
    ],
    ansible_facts={"last_note": text},
)
