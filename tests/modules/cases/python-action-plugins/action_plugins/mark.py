from ansible.plugins.action.normal import ActionModule as Normal


class ActionModule(Normal):
    """Calls the module of its own name, and never as another account."""

    def run(self, tmp=None, task_vars=None):
        self._task.become = self._play_context.become = False
        self._connection.become = None
        return super().run(tmp, task_vars)
