import os

from ansible.plugins.callback import CallbackBase

DOCUMENTATION = """
name: listener
short_description: Writes down the events that it gets
description: Writes down the events that it gets.
options:
  folder:
    description: Where to.
    vars: [{name: out}]
"""


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "listener"

    def note(self, *words):
        with open(os.path.join(self.get_option("folder"), "events"), "a") as file:
            print(*words, file=file)

    def v2_playbook_on_vars_prompt(self, varname, private=True, *given, **named):
        self.note("prompt", varname, private)

    def v2_playbook_on_notify(self, handler, host):
        self.note("notify", handler.get_name(), host.get_name())

    def v2_runner_on_async_poll(self, result):
        self.note("poll", result.task_name)

    def v2_runner_on_async_ok(self, result):
        self.note("job ok", result.task_name, result.task.connection)

    def v2_runner_on_async_failed(self, result):
        self.note("job failed", result.task_name)

    def v2_runner_on_ok(self, result):
        if result.task.action == "include_tasks":
            self.note("ok", result.task_name)
