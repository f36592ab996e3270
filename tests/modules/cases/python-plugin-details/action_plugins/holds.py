from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        return {"holds": self._templar.evaluate_conditional(self._task.args["that"])}
