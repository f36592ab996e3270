from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    """Writes one file through a transfer, and one through Ansible's own `template` plugin."""

    TRANSFERS_FILES = True
    _VALID_ARGS = frozenset(("dest",))

    def run(self, tmp=None, task_vars=None):
        result = super().run(tmp, task_vars)
        dest = self._task.args.get("dest")
        if not dest:
            raise AnsibleActionFail("say where")
        staged = self._connection._shell.join_path(self._connection._shell.tmpdir, "it")
        self._transfer_data(staged, self._templar.template(task_vars["greeting"]))
        copied = self._execute_module(
            "ansible.legacy.copy",
            {"src": staged, "dest": dest, "mode": "0644"},
            task_vars=task_vars,
        )

        task = self._task.copy()
        task.args = {"src": "card.j2", "dest": f"{dest}.card", "mode": "0600"}
        template = self._shared_loader_obj.action_loader.get(
            "ansible.legacy.template",
            task=task,
            connection=self._connection,
            play_context=self._play_context,
            loader=self._loader,
            templar=self._templar,
            shared_loader_obj=self._shared_loader_obj,
        )
        rendered = template.run(task_vars={**task_vars, "sender": "the plugin"})
        result["changed"] = copied["changed"] or rendered["changed"]
        result["ansible_facts"] = {"greeted": task_vars["inventory_hostname"]}
        return result
