from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        if self._task.check_mode:
            return {"names": []}
        ways = [self._low_level_execute_command("id -un", sudoable=it) for it in (1, 0)]
        return {"names": [way["stdout"].strip() for way in ways]}
