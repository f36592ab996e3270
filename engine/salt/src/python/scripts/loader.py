"""Loads a tree's `_grains`, `_modules`, `_states` and `_utils`, and gives them Salt's globals."""

from __future__ import annotations

import contextlib
import functools
import importlib
import importlib.util
import inspect
import os
import re
import sys
import traceback
import types
from typing import Any, Callable, Dict, Iterator

import salt_library
from salt_library import CommandExecutionError, Refused

Message = Dict[str, Any]
Function = Callable[..., Any]

# What Python reports of an attempt to change the host.
CHANGING_EVENTS = re.compile(
    r"subprocess\.Popen|shutil\..*|os\.(system|exec|fork|posix_spawn|kill|remove|rename|mkdir|"
    r"rmdir|chmod|chown|link|symlink|truncate|utime|setxattr)|socket\.(connect|sendto)"
)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


class WouldChange(BaseException):
    """A state that knows nothing of dry runs has come to a change in one."""


class Functions:
    """`__salt__`, `__states__` and `__utils__`: by `['a.b']` or by `.a.b`."""

    def __init__(
        self,
        find: Callable[[str], Function],
        has: Callable[[str], bool],
        prefix: str = "",
    ) -> None:
        self._find, self._has, self._prefix = find, has, prefix

    def __getitem__(self, name: str) -> Function:
        return self._find(name)

    def __contains__(self, name: str) -> bool:
        return self._has(name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if self._prefix:
            return self._find(f"{self._prefix}.{name}")
        return Functions(self._find, self._has, name)

    def get(self, name: str, default: Any = None) -> Any:
        return self._find(name) if self._has(name) else default


class Loader:
    def __init__(self, channel: Any, folder: str) -> None:
        self.channel, self.folder = channel, folder
        self.data: dict[str, dict[str, Any]] = {"grains": {}, "pillar": {}, "opts": {}}
        self.globals = {
            **{f"__{name}__": data for name, data in self.data.items()},
            "__salt__": Functions(self.function, self.has_function),
            "__states__": Functions(self.state, lambda _: True),
            "__utils__": Functions(self.utility, lambda _: True),
            "__context__": {},
            "__env__": "base",
        }
        # The functions of each kind by their full names, and the files that they are from.
        self.loaded: dict[str, dict[str, Function]] = {}
        self.files: set[str] = set()
        # Why a file is not loaded. It is tried again, since a state may install what it needs.
        self.obstacles: dict[str, BaseException] = {}
        self.is_test = False
        self.is_guarded = False
        sys.path.append(os.path.join(folder, "_utils"))
        salt_library.install(self.globals["__salt__"])
        if hasattr(sys, "addaudithook"):
            sys.addaudithook(self.audit)

    def serve(self, request: Message) -> Message:
        """A refusal counts even if the tree's code has caught it."""
        outer, self.is_test = self.is_test, request["test"]
        earlier = len(Refused.raised)
        try:
            self.take_news(request)
            reply = {"value": getattr(self, "do_" + request["do"])(request)}
        except BaseException as error:  # noqa: BLE001 - whatever it is, it is the reply
            reply = {"error": self.describe(error)}
        finally:
            self.is_test = outer
            self.take_news({})
        refusals, Refused.raised[earlier:] = Refused.raised[earlier:], []
        return {"refused": self.describe(refusals[0])} if refusals else reply

    def take_news(self, message: Message) -> None:
        for name, data in self.data.items():
            if name in message:
                data.clear()
                data.update(message[name])
        cache = os.path.join(self.folder, "cache")
        self.data["opts"].update(test=self.is_test, cachedir=cache)
        if "do" in message:
            os.makedirs(cache, exist_ok=True)

    def describe(self, error: BaseException) -> str:
        """With the last place in the tree that it passed."""
        frames = [
            (it.filename, it.lineno) for it in traceback.extract_tb(error.__traceback__)
        ]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno))
        own = [(os.path.relpath(path, self.folder), line) for path, line in frames]
        places = [
            f" ({path}:{line})" for path, line in own if re.match(r"_|.*\.sls$", path)
        ]
        is_plain = isinstance(error, (Refused, CommandExecutionError))
        kind = "" if is_plain else f"{type(error).__name__}: "
        return kind + str(error) + "".join(places[-1:])

    def ask(self, question: str, name: str, arguments: Any, keywords: Any) -> Any:
        if (
            self.is_guarded
            and question == "function"
            and re.match(r"cmd\.(?!which|has_exec)", name)
        ):
            raise WouldChange(f"call {name}")
        self.channel.send(
            {
                "ask": question,
                "name": name,
                "arguments": arguments,
                "keywords": keywords,
            }
        )
        message = self.channel.receive()
        while "do" in message:
            self.channel.send(self.serve(message))
            message = self.channel.receive()
        self.take_news(message)
        if "refused" in message:
            raise Refused(message["refused"])
        if "error" in message:
            raise CommandExecutionError(message["error"])
        return message["value"]

    def remote(self, question: str, name: str) -> Function:
        return lambda *arguments, **keywords: self.ask(
            question, name, arguments, keywords
        )

    def function(self, name: str) -> Function:
        return self.own("_modules", name) or self.remote("function", name)

    def has_function(self, name: str) -> bool:
        return bool(self.own("_modules", name) or self.ask("exists", name, [], {}))

    def state(self, name: str) -> Function:
        return self.own("_states", name) or self.remote("state", name)

    def utility(self, name: str) -> Function:
        module, _, function = name.partition(".")
        found: Function = self.own("_utils", name) or getattr(
            importlib.import_module(f"salt.utils.{module}"), function
        )
        return found

    def own(self, kind: str, name: str) -> Function | None:
        functions = self.loaded.setdefault(kind, {})
        module = name.partition(".")[0]
        for path in self.paths(kind):
            if name not in functions and self.may_be(path, module):
                self.load(kind, path)
        return functions.get(name)

    def require(self, kind: str, name: str) -> Function:
        function = self.own(kind, name)
        if function:
            return function
        module = name.partition(".")[0]
        paths = [path for path in self.paths(kind) if self.may_be(path, module)]
        reasons = [
            self.describe(self.obstacles[path])
            for path in paths
            if path in self.obstacles
        ]
        raise Refused(
            f"`{name}` is not available on this host: "
            + ("; ".join(reasons) or "its module lacks it")
        )

    def paths(self, kind: str) -> list[str]:
        folder = os.path.join(self.folder, kind)
        names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
        paths = [
            os.path.join(folder, name) for name in names if not name.startswith("_")
        ]
        paths = [
            os.path.join(path, "__init__.py") if os.path.isdir(path) else path
            for path in paths
        ]
        return [path for path in paths if os.path.isfile(path)]

    def may_be(self, path: str, module: str) -> bool:
        return stem(path) == module or bool(
            re.search(f"[\"']{re.escape(module)}[\"']", source(path))
        )

    def load(self, kind: str, path: str) -> None:
        """A file that needs what converge lacks is an obstacle only to those who call it."""
        if path in self.files:
            return
        self.files.add(path)
        earlier = len(Refused.raised)
        try:
            module = self.execute(kind, path)
            name = self.virtual_name(module, stem(path))
            if Refused.raised[earlier:]:
                raise Refused.raised[earlier]
        except BaseException as error:  # noqa: BLE001 - kept for whoever needs the file
            del Refused.raised[earlier:]
            self.files.remove(path)
            self.obstacles[path] = error
            return
        self.obstacles.pop(path, None)
        aliases = getattr(module, "__func_alias__", {})
        for key, value in vars(module).items():
            is_own = inspect.isfunction(value) and value.__module__.startswith(
                module.__name__
            )
            if is_own and not key.startswith("_"):
                self.loaded.setdefault(kind, {})[f"{name}.{aliases.get(key, key)}"] = (
                    value
                )

    def execute(self, kind: str, path: str) -> types.ModuleType:
        importlib.invalidate_caches()
        spec: Any = importlib.util.spec_from_file_location(
            f"tree{kind}_{stem(path)}", path
        )
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        vars(module).update(self.globals)
        # As in Salt, a file can import those beside it.
        sys.path.append(os.path.join(self.folder, kind))
        try:
            spec.loader.exec_module(module)
        finally:
            sys.path.remove(os.path.join(self.folder, kind))
        return module

    def virtual_name(self, module: Any, usual: str) -> str:
        verdict = module.__virtual__() if hasattr(module, "__virtual__") else True
        verdict, *reason = verdict if isinstance(verdict, tuple) else (verdict,)
        if not verdict:
            raise Declined(reason[0] if reason else "its `__virtual__` returned False")
        if inspect.isfunction(vars(module).get("__init__")):
            vars(module)["__init__"](self.data["opts"])
        return str(
            verdict
            if isinstance(verdict, str)
            else getattr(module, "__virtualname__", usual)
        )

    def check_obstacles(self, paths: list[str]) -> None:
        """A file may decline to load. One that breaks must not pass for that."""
        for path in paths:
            obstacle = self.obstacles.get(path)
            if obstacle and not isinstance(obstacle, Declined):
                name = os.path.relpath(path, self.folder)
                raise Refused(f"cannot load `{name}`: {self.describe(obstacle)}")

    def do_exists(self, request: Message) -> bool:
        name = request["name"]
        exists = bool(self.own("_modules", name))
        if not exists:
            module = name.partition(".")[0]
            self.check_obstacles(
                [it for it in self.paths("_modules") if self.may_be(it, module)]
            )
        return exists

    def do_function(self, request: Message) -> Any:
        return self.require("_modules", request["name"])(
            *request["arguments"], **request["keywords"]
        )

    def do_grains(self, _: Message) -> dict[str, Any]:
        for path in self.paths("_grains"):
            self.load("_grains", path)
        self.check_obstacles(self.paths("_grains"))
        found: dict[str, Any] = {}
        for function in self.loaded.get("_grains", {}).values():
            wants_grains = "grains" in inspect.signature(function).parameters
            known = {"grains": {**self.data["grains"], **found}} if wants_grains else {}
            try:
                more = function(**known)
            except Exception as error:  # noqa: BLE001 - Salt goes on without these grains
                message = f"a grain function failed: {self.describe(error)}"
                more = self.function("log.warning")(message)
            found.update(more if isinstance(more, dict) else {})
        return found

    def do_render(self, request: Message) -> Any:
        context = request["context"]
        names = {**self.globals, **context, "context": context}
        names.update(__env__=context["saltenv"], __sls__=context.get("sls"))
        names.update({name: names[f"__{name}__"] for name in ("salt", *self.data)})
        path = os.path.join(self.folder, request["name"])
        exec(compile(request["source"], path, "exec"), names)  # noqa: S102 - the user's own file
        return names["run"]()

    def do_state(self, request: Message) -> Any:
        function, offered = (
            self.require("_states", request["name"]),
            request["keywords"],
        )
        function.__globals__.update(__env__=offered["__env__"], __low__=offered)
        knows_dry_runs = re.search(
            "[\"']test[\"']", source(function.__globals__["__file__"])
        )
        arguments = bind(function, offered, request["own"], request["name"])
        try:
            with self.guarded(self.is_test and not knows_dry_runs):
                return function(**arguments)
        except WouldChange as attempt:
            comment = (
                f"The state has no dry run, and was stopped where it would {attempt}"
            )
            return {"result": None, "changes": {}, "comment": comment}

    @contextlib.contextmanager
    def guarded(self, is_guarded: bool) -> Iterator[None]:
        if is_guarded and not hasattr(sys, "addaudithook"):
            raise WouldChange("begin")
        outer, self.is_guarded = self.is_guarded, self.is_guarded or is_guarded
        try:
            yield
        finally:
            self.is_guarded = outer

    def audit(self, event: str, details: Any) -> None:
        if not self.is_guarded:
            return
        writes = event == "open" and details[2] & WRITING
        if (writes or CHANGING_EVENTS.fullmatch(event)) and not str(details[:1]).count(
            self.folder
        ):
            raise WouldChange(f"write {details[0]}" if writes else f"use {event}")


class Declined(CommandExecutionError):
    """A module's `__virtual__` has found that it is not for this host."""


def stem(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.basename(folder) if name == "__init__.py" else name[: -len(".py")]


@functools.lru_cache(maxsize=None)
def source(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


def bind(function: Function, offered: Message, own: list[str], name: str) -> Message:
    """A function gets what it names, or everything if it takes any keyword."""
    parameters = inspect.signature(function).parameters
    if any(it.kind == it.VAR_KEYWORD for it in parameters.values()):
        return offered
    unknown = [key for key in own if key not in parameters]
    if unknown and not name.endswith(".mod_watch"):
        raise CommandExecutionError(
            f"`{unknown[0]}` is an invalid argument for `{name}`"
        )
    return {key: value for key, value in offered.items() if key in parameters}
