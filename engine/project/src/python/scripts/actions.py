"""Runs action plugins with the user's ansible-core, each in a fork, so that hosts work side by side.

converge sends a socket for each. On that it asks for one plugin's `result`, and meanwhile carries
out each `module`, `command`, `put` and `fetch` that the plugin wants of its host.
"""

import base64
import json
import os
import shlex
import signal
import socket
import sys
from collections.abc import Callable
from typing import Any

from converge_link import (
    LINK,
    Message,
    failure,
    file_loader,
    loaders,
    plain,
    templar_over,
    written_variables,
)

loaders(json.loads(sys.argv[1]))

# The loaders must be there first.
from ansible import errors
from ansible.playbook.play_context import PlayContext
from ansible.playbook.task import Task
from ansible.plugins.action import ActionBase
from ansible.plugins.connection import ConnectionBase
from ansible.utils.display import Display

# Without its action plugin, such a module finds `src` on the host.
WITH_SOURCE = ("assemble", "copy", "unarchive", "uri")
# What these send to the host changes nothing but a scratch folder.
ERRANDS = ("_remote_expand_user", "_remote_file_exists", "_remove_tmp_path")


class PlannedTask(Task):  # type: ignore[misc]
    search_path: list[str]

    def get_search_path(self) -> list[str]:
        return list(self.search_path)


class Connection(ConnectionBase):  # type: ignore[misc]
    """Stands for the task's own connection, which converge holds."""

    transport = "ssh"
    has_pipelining = True
    is_on_errand = False
    task: Any

    def ask(self, question: Message, becomes: bool = True) -> Message:
        circumstances = {
            "becomes": becomes and bool(self.task.become and self._play_context.become),
            "checks": bool(self.task.check_mode),
            "is_errand": self.is_on_errand,
        }
        answer = LINK.ask(plain(circumstances | question))
        if "unreachable" in answer:
            raise errors.AnsibleConnectionFailure(answer["unreachable"])
        return answer

    def _connect(self) -> "Connection":
        return self

    def close(self) -> None:
        pass

    def reset(self) -> None:
        self.ask({"reset": True})

    def get_option(self, option: str, hostvars: Any = None) -> Any:
        names = {"host": "remote_addr", "remote_addr": "remote_addr", "port": "port"}
        return getattr(
            self._play_context, (names | {"remote_user": "remote_user"})[option]
        )

    def exec_command(
        self, cmd: str, in_data: bytes | None = None, sudoable: bool = True
    ) -> tuple[int, bytes, bytes]:
        question = {"command": cmd, "input": base64.b64encode(in_data or b"")}
        answer = self.ask(question, becomes=sudoable or self.is_on_errand)
        stdout, stderr = (base64.b64decode(answer[key]) for key in ("stdout", "stderr"))
        return answer["status"], stdout, stderr

    def put_file(self, in_path: str, out_path: str) -> None:
        is_scratch = bool(self._shell.tmpdir) and str(out_path).startswith(
            self._shell.tmpdir
        )
        self.ask(
            {"put": os.path.abspath(in_path), "to": out_path, "is_errand": is_scratch}
        )

    def fetch_file(self, in_path: str, out_path: str) -> None:
        content = base64.b64decode(self.ask({"fetch": in_path})["content"])
        with open(out_path, "wb") as file:
            file.write(content)


def connection_of(action: Any) -> Connection:
    connection = action._connection
    if not isinstance(connection, Connection):
        raise errors.AnsibleError("converge cannot use a plugin's own connection")
    connection.task = action._task
    return connection


def execute_module(
    self: Any,
    module_name: str | None = None,
    module_args: Message | None = None,
    *_: Any,
    wrap_async: bool = False,
    ignore_unknown_opts: bool = False,
    **__: Any,
) -> Message:
    name = module_name or self._task.action
    arguments = dict(self._task.args if module_args is None else module_args)
    short = name.removeprefix("ansible.legacy.").removeprefix("ansible.builtin.")
    if short in WITH_SOURCE and arguments.get("src"):
        arguments["remote_src"] = True
    if short in ("copy", "file") and (
        base := arguments.pop("_original_basename", None)
    ):
        name_file_in_folder(self, arguments, base)
    if ignore_unknown_opts and short == "stat":
        # Ansible's own plugins pass this one for the sake of Windows.
        arguments.pop("get_size", None)
    elif ignore_unknown_opts:
        arguments["_ansible_ignore_unknown_opts"] = True
    question = {"module": name, "arguments": arguments, "is_job": bool(wrap_async)}
    result: Message = connection_of(self).ask(question)["result"]
    return result


def name_file_in_folder(action: Any, arguments: Message, name: str) -> None:
    """Ansible's own plugins leave it to the module to put a file into a `dest` that is a folder."""
    key = "dest" if "dest" in arguments else "path"
    path = arguments[key]
    found = execute_module(action, "stat", {"path": path, "follow": True})
    is_folder = found.get("stat", {}).get("isdir") or path.endswith("/")
    if not is_folder or arguments.get("state") in ("absent", "directory"):
        return
    arguments[key] = os.path.join(path, name)
    folder = os.path.dirname(arguments[key])
    if (
        "src" in arguments
        and not action._execute_remote_stat(folder, {}, True)["exists"]
    ):
        execute_module(action, "file", {"path": folder, "state": "directory"})


def execute_command(
    self: Any,
    cmd: str,
    sudoable: bool = True,
    in_data: Any = None,
    executable: str | None = None,
    encoding_errors: str = "replace",
    chdir: str | None = None,
) -> Message:
    if executable:
        cmd = shlex.join([executable, "-c", cmd])
    if chdir:
        cmd = f"cd {shlex.quote(chdir)} && {cmd}"
    given = in_data.encode() if isinstance(in_data, str) else in_data
    status, *streams = connection_of(self).exec_command(cmd, given, sudoable)
    stdout, stderr = (bytes(stream).decode(errors="replace") for stream in streams)
    return {
        "rc": status,
        "stdout": stdout,
        "stdout_lines": stdout.splitlines(),
        "stderr": stderr,
        "stderr_lines": stderr.splitlines(),
    }


def make_scratch_folder(self: Any, remote_user: str | None = None) -> str:
    """It is the task's own account's, so nothing in it needs handing over."""
    made = execute_command(self, 'mktemp -d "${TMPDIR:-/tmp}/converge-tmp-XXXXXXXX"')
    if made["rc"]:
        raise errors.AnsibleError(f"cannot make a scratch folder: {made['stderr']}")
    folder: str = made["stdout"].strip() + "/"
    self._connection._shell.tmpdir, self._cleanup_remote_tmp = folder, True
    return folder


def make_usable(
    self: Any, remote_paths: list[str], remote_user: Any = None, execute: bool = True
) -> list[str]:
    if execute:
        execute_command(
            self, shlex.join(["chmod", "u+x", "--", *map(str, remote_paths)])
        )
    return remote_paths


def as_errand(method: Callable[..., Any]) -> Callable[..., Any]:
    def run(self: Any, *given: Any, **named: Any) -> Any:
        connection = connection_of(self)
        before, connection.is_on_errand = connection.is_on_errand, True
        try:
            return method(self, *given, **named)
        finally:
            connection.is_on_errand = before

    return run


ActionBase._execute_module = execute_module
ActionBase._low_level_execute_command = execute_command
ActionBase._make_tmp_path = as_errand(make_scratch_folder)
ActionBase._fixup_perms2 = as_errand(make_usable)
# converge draws a diff from what the modules change.
ActionBase._get_diff_data = lambda *_, **__: {}
for errand in ERRANDS:
    setattr(ActionBase, errand, as_errand(getattr(ActionBase, errand)))


def load(request: Message, variables: Message) -> Any:
    loader, files = loaders(request), file_loader(request["folder"])
    Display().verbosity = request["verbosity"]
    PlannedTask.search_path = request["search_path"]
    task, context = PlannedTask(), PlayContext()
    task._loader, task._resolved_action = files, request["name"]
    for keyword, value in request["task"].items():
        setattr(task, keyword, value)
    for keyword, value in request["context"].items():
        setattr(context, keyword, value)
    Connection.transport = request["context"]["connection"]
    connection = Connection(context)
    connection._load_name, connection.task = Connection.transport, task
    connection._shell.set_options()
    return loader.action_loader.get(
        request["plugin"],
        task=task,
        connection=connection,
        play_context=context,
        loader=files,
        templar=templar_over(variables, files),
        shared_loader_obj=loader,
    )


def run(request: Message) -> Message:
    variables = written_variables()
    plugin = load(request, variables)
    if plugin is None:
        return {"error": f"the action plugin `{request['plugin']}` cannot be loaded"}
    try:
        return {"result": plain(plugin.run(task_vars=variables))}
    except errors.AnsibleConnectionFailure as error:
        return {"unreachable": str(error)}
    except (errors.AnsibleActionFail, errors.AnsibleActionSkip) as error:
        status = "skipped" if isinstance(error, errors.AnsibleActionSkip) else "failed"
        result = {"msg": str(error), **getattr(error, "result", {}), status: True}
        return {"result": plain(result)}
    finally:
        plugin.cleanup()
        plugin._loader.cleanup_all_tmp_files()


def serve(descriptor: int) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    LINK.open(descriptor)
    LINK.pass_on_output()
    try:
        LINK.send(run(LINK.receive()))
    except Exception as error:  # noqa: BLE001 - whatever it is, it is the plugin's failure
        LINK.send(failure(error))


def main() -> None:
    LINK.open_standard_input()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while descriptors := socket.recv_fds(LINK.socket, 1, 1)[1]:
        if os.fork() == 0:
            try:
                serve(descriptors[0])
            finally:
                # The parent's scratch folder must outlast this.
                os._exit(0)
        os.close(descriptors[0])


main()
