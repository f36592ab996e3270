#!/usr/bin/python
import os

from ansible.module_utils.basic import AnsibleModule

AnsibleModule({}, supports_check_mode=True).exit_json(uid=os.getuid())
