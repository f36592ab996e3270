#!/usr/bin/python
from ansible.module_utils.basic import AnsibleModule

AnsibleModule(argument_spec={"name": {}}).exit_json(seen="the project's own")
