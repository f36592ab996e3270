"""Feeds converge's events to callback plugins, with the user's ansible-core.

The first message names the plugins. Each event is answered once all have had it, so that what they
print stays in order with converge's own lines. Its values are masked already.
"""

import copy
import sys
from types import SimpleNamespace
from typing import Any

from converge_link import (
    LINK,
    Message,
    failure,
    file_loader,
    loaders,
    templar_over,
    trusted,
)

LINK.open_standard_input()
START = LINK.receive()
LOADER = loaders(START).callback_loader

# The loaders must be there first.
from ansible import context
from ansible.executor import task_result
from ansible.executor.stats import AggregateStats
from ansible.inventory.host import Host
from ansible.playbook import Playbook
from ansible.playbook.handler import Handler
from ansible.playbook.play import Play
from ansible.playbook.role import Role
from ansible.playbook.task import Task
from ansible.utils.display import Display

NOTHING: Any = None
ANSIBLES_RESULT: Any = (
    getattr(task_result, "CallbackTaskResult", None) or task_result.TaskResult
)


class Result(ANSIBLES_RESULT):  # type: ignore[misc]
    """What releases before 2.19 and since each offer a callback of a task's result."""

    # They hide Ansible's properties, which could not be set.
    host = _host = task = _task = result = _result = task_name = exception = NOTHING
    task_fields = _task_fields = warnings = deprecations = NOTHING

    def __init__(self, host: Any, task: Any, values: Message, status: str) -> None:
        self.host = self._host = host
        self.task = self._task = task
        self.result = self._result = copy.deepcopy(values)
        self.task_fields = self._task_fields = {
            "action": task.action,
            "args": task.args,
            "ignore_errors": task.ignore_errors,
            "name": task.name,
            "no_log": task.no_log,
            "tags": task.tags,
        }
        self.task_name = task.get_name()
        self.status = status
        self.exception = None
        self.warnings, self.deprecations = [], []

    def is_changed(self) -> bool:
        return bool(self.result.get("changed"))

    def is_failed(self) -> bool:
        return self.status == "failed"

    def is_skipped(self) -> bool:
        return self.status == "skipped"

    def is_unreachable(self) -> bool:
        return self.status == "unreachable"

    def clean_copy(self) -> "Result":
        return Result(self.host, self.task, self.result, self.status)


class Run:
    """A method for each kind of event."""

    def __init__(self, plugins: list[Any]) -> None:
        self.plugins = plugins
        self.files = file_loader(None)
        self.playbook = Playbook(self.files)
        self.play = Play()
        self.tasks: dict[int, Any] = {}
        self.complaints: list[str] = []

    def call(self, name: str, *given: Any, **named: Any) -> None:
        for plugin in self.plugins:
            if getattr(plugin, "disabled", False):
                continue
            own = [it.clean_copy() if isinstance(it, Result) else it for it in given]
            for method in (f"v2_{name}", "v2_on_any"):
                try:
                    getattr(plugin, method, lambda *_, **__: None)(*own, **named)
                except Exception as error:  # noqa: BLE001 - as in Ansible, the run goes on
                    about = f"`{plugin._load_name}` failed in `{method}`"
                    self.complaints.append(f"the callback plugin {about}: {error}")

    def playbook_started(self, event: Message) -> None:
        self.playbook = Playbook(self.files)
        self.playbook._file_name = event["path"]
        self.playbook._basedir = event["folder"]
        self.call("playbook_on_start", self.playbook)

    def play_started(self, event: Message) -> None:
        self.play = play = Play()
        play.name, play.hosts = event["name"], event["hosts"]
        play.check_mode = START["arguments"]["check"]
        play._loader = self.files
        play.vars = event["vars"]
        variables = play.vars | START["extra_vars"]
        play._variable_manager = SimpleNamespace(
            extra_vars=START["extra_vars"],
            get_vars=lambda *_, **__: variables | {"vars": variables},
            _inventory=None,
        )
        play.get_path = lambda: event["path"]
        self.playbook._entries.append(play)
        self.call("playbook_on_play_start", play)

    def prompting(self, event: Message) -> None:
        given = event["options"].get
        self.call(
            "playbook_on_vars_prompt",
            event["name"],
            private=given("private", True),
            prompt=given("prompt", event["name"]),
            confirm=given("confirm", False),
            **{
                name: given(name)
                for name in ("encrypt", "salt_size", "salt", "default", "unsafe")
            },
        )

    def task(self, event: Message) -> Any:
        task = Handler() if event["is_handler"] else Task()
        for keyword, value in event["keywords"].items():
            setattr(task, keyword, value)
        task._loader, task._resolved_action = self.files, event["resolved_action"]
        task.get_path = lambda: event["path"]
        task.get_play = lambda: self.play
        if event["role"]:
            task._role = Role(play=self.play)
            task._role._role_name, task._role._role_path = event["role"]
        return task

    def notified(self, event: Message) -> None:
        self.call("playbook_on_notify", self.task(event), Host(*event["hosts"]))

    def task_started(self, event: Message) -> None:
        task = self.tasks[event["task"]] = self.task(event)
        if event["is_handler"]:
            self.call("playbook_on_handler_task_start", task)
        else:
            self.call("playbook_on_task_start", task, is_conditional=False)
        for host in event["hosts"]:
            self.call("runner_on_start", Host(host), task)

    def result(self, event: Message) -> Result:
        task = self.tasks[event["task"]]
        task.delegate_to = event.get("delegate")
        task.connection = event.get("connection") or task.connection
        return Result(Host(event["host"]), task, event["values"], event["status"])

    def retrying(self, event: Message) -> None:
        self.call("runner_retry", self.result(event))

    def job_polled(self, event: Message) -> None:
        status = Task()
        status.action = "async_status"
        result = Result(Host(event["host"]), status, event["values"], "ok")
        self.call("runner_on_async_poll", result)

    def job_ended(self, event: Message) -> None:
        ending = "ok" if event["status"] == "ok" else "failed"
        self.call(f"runner_on_async_{ending}", self.result(event))

    def item_finished(self, event: Message) -> None:
        result = self.result(event)
        if "diff" in result.result:
            self.call("on_file_diff", result)
        status = "failed" if result.is_unreachable() else result.status
        self.call(f"runner_item_on_{status}", result)

    def host_finished(self, event: Message) -> None:
        result = self.result(event)
        if "diff" in result.result:
            self.call("on_file_diff", result)
        if result.is_failed():
            self.call("runner_on_failed", result, ignore_errors=event["is_ignored"])
        else:
            self.call(f"runner_on_{result.status}", result)

    def included(self, event: Message) -> None:
        included = SimpleNamespace(
            _filename=event["what"],
            _hosts=[Host(host) for host in event["hosts"]],
            _task=self.tasks.get(event["task"]),
            _args={},
            _vars={"_ansible_item_label": event["label"]} if event["label"] else {},
        )
        self.call("playbook_on_include", included)

    def no_hosts_matched(self, _: Message) -> None:
        self.call("playbook_on_no_hosts_matched")

    def halted(self, event: Message) -> None:
        self.call("playbook_on_no_hosts_remaining")
        # Ansible says it for the task, and again for the batch.
        if event["is_by_share"]:
            self.call("playbook_on_no_hosts_remaining")

    def playbook_finished(self, event: Message) -> None:
        stats = AggregateStats()
        for host, counters in event["hosts"].items():
            stats.processed[host] = 1
            for name, count in counters.items():
                if count:
                    getattr(stats, "dark" if name == "unreachable" else name)[host] = (
                        count
                    )
        stats.custom = event["custom"]
        self.call("playbook_on_stats", stats)


def option_variables(plugin: Any) -> Message:
    """The extra variables that may set the plugin's options."""
    from ansible.constants import config

    extra = trusted(START["extra_vars"])
    templar = templar_over(extra, file_loader(None))
    options = config.get_configuration_definitions("callback", plugin._load_name)
    names = [it["name"] for one in options.values() for it in one.get("vars") or []]
    return {name: templar.template(extra[name]) for name in names if name in extra}


def start(plugin: Any) -> Any:
    if hasattr(plugin, "_init_callback_methods"):
        plugin._init_callback_methods()
    plugin.set_options(var_options=option_variables(plugin))
    return plugin


def load(name: str, complaints: list[str]) -> list[Any]:
    try:
        if plugin := LOADER.get(name):
            return [start(plugin)]
        problem = "it is not installed"
    except Exception as error:  # noqa: BLE001 - as in Ansible, the run goes on
        problem = "; ".join(failure(error).values())
    complaints.append(f"the callback plugin `{name}` does not run: {problem}")
    return []


def main() -> None:
    context._init_global_context(SimpleNamespace(**START["arguments"]))
    Display().verbosity = START["arguments"]["verbosity"]
    run = Run([])
    for name in START["printing"]:
        run.plugins += load(name, run.complaints)
    prints = bool(run.plugins)
    for name in START["others"]:
        loaded = load(name, run.complaints)
        run.plugins += [
            it for it in loaded if getattr(it, "CALLBACK_TYPE", "") != "stdout"
        ]
    while True:
        LINK.send({"prints": prints, "complaints": run.complaints})
        run.complaints = []
        event = LINK.receive()
        getattr(run, event["event"])(event)
        sys.stdout.flush()


main()
