"""The parts of the package `salt` that a tree's own files import most, for hosts that lack it.

Any other part can be imported too, and is refused by name when it is used. A failed import would
be caught by the usual `except ImportError`, and the file would go on without it in silence.
"""

from __future__ import annotations

import collections
import copy
import importlib.machinery
import json
import platform
import shutil
import sys
import tempfile
import types
from typing import Any, Callable, ClassVar


class Refused(BaseException):
    """converge lacks something. Each one is noted, in case a bare `except` swallows it."""

    raised: ClassVar[list[BaseException]] = []

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.raised.append(self)


class SaltException(Exception):
    def __init__(self, message: str = "", info: Any = None) -> None:
        super().__init__(message)
        self.message = self.strerror = message
        self.info = info


class CommandExecutionError(SaltException):
    pass


OTHER_EXCEPTIONS = (
    "ArgumentValueError",
    "CommandNotFoundError",
    "MinionError",
    "SaltConfigurationError",
    "SaltInvocationError",
    "SaltRenderError",
    "TemplateError",
)


class Part(types.ModuleType):
    """A module of `salt`, or anything within one that converge lacks."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return importlib.import_module(f"{self.__name__}.{name}")

    def refuse(self, *_: Any, **__: Any) -> Any:
        raise Refused(f"converge lacks `{self.__name__}` of Salt's Python library")

    __call__ = __bool__ = __iter__ = __getitem__ = __mro_entries__ = __str__ = refuse


class Finder:
    def __init__(self, parts: dict[str, dict[str, Any]]) -> None:
        self.parts = parts

    def find_spec(self, name: str, *_: Any) -> Any:
        if name.partition(".")[0] != "salt":
            return None
        loader: Any = self
        return importlib.machinery.ModuleSpec(name, loader, is_package=True)

    def create_module(self, spec: Any) -> Part:
        return Part(spec.name)

    def exec_module(self, module: Part) -> None:
        vars(module).update(self.parts.get(module.__name__[len("salt.") :], {}))


def fopen(path: str, mode: str = "r", **options: Any) -> Any:
    if "b" not in mode:
        options.setdefault("encoding", "utf-8")
    return open(path, mode, **options)


def mkstemp(**options: Any) -> str:
    with tempfile.NamedTemporaryFile(delete=False, **options) as file:
        return str(file.name)


def which_bin(names: list[str]) -> str | None:
    return next(filter(None, map(shutil.which, names)), None)


def to_text(value: Any, encoding: str | None = None, errors: str = "strict") -> Any:
    return (
        value.decode(encoding or "utf-8", errors)
        if isinstance(value, (bytes, bytearray))
        else value
    )


def to_bytes(value: Any, encoding: str | None = None, errors: str = "strict") -> Any:
    return (
        value.encode(encoding or "utf-8", errors) if isinstance(value, str) else value
    )


def update(
    dest: Any, upd: Any, recursive_update: bool = True, merge_lists: bool = False
) -> Any:
    for key, value in upd.items():
        old = dest.get(key)
        if recursive_update and isinstance(old, dict) and isinstance(value, dict):
            update(old, value, merge_lists=merge_lists)
        elif merge_lists and isinstance(old, list) and isinstance(value, list):
            dest[key] = old + [item for item in value if item not in old]
        else:
            dest[key] = value
    return dest


def traverse(data: Any, key: str, default: Any = None, delimiter: str = ":") -> Any:
    try:
        for part in key.split(delimiter):
            data = data[int(part)] if isinstance(data, list) else data[part]
    except (LookupError, TypeError, ValueError):
        return default
    return data


def is_true(value: Any = None) -> bool:
    try:
        return float(value) > 0
    except (TypeError, ValueError):
        return value.lower() == "true" if isinstance(value, str) else bool(value)


def memoize(function: Callable[..., Any]) -> Callable[..., Any]:
    answers: dict[str, Any] = {}

    def remembering(*arguments: Any, **keywords: Any) -> Any:
        key = repr((arguments, keywords))
        if key not in answers:
            answers[key] = function(*arguments, **keywords)
        return answers[key]

    remembering.__module__ = function.__module__
    return remembering


def parts(functions: Any) -> dict[str, dict[str, Any]]:
    """By their names below `salt`. What converge can do itself, it is asked for."""

    def load_yaml(text: Any) -> Any:
        text = text.read() if hasattr(text, "read") else text
        return functions["slsutil.deserialize"]("yaml", to_text(text))

    def dump_yaml(data: Any, stream: Any = None, **options: Any) -> Any:
        text = functions["slsutil.serialize"]("yaml", data, **options) + "\n"
        return stream.write(text) if stream else text

    def merge(low: Any, high: Any, *arguments: Any, **keywords: Any) -> Any:
        return functions["slsutil.merge"](
            copy.deepcopy(low), high, *arguments, **keywords
        )

    def in_subnet(cidr: str, addr: Any = None) -> bool:
        if addr is None:
            return bool(functions["network.in_subnet"](cidr))
        addresses = [addr] if isinstance(addr, str) else addr
        return any(functions["network.ip_in_subnet"](it, cidr) for it in addresses)

    def forward(module: str, names: str) -> dict[str, Any]:
        def forwarded(name: str) -> Callable[..., Any]:
            return lambda *arguments, **keywords: functions[name](
                *arguments, **keywords
            )

        return {name: forwarded(f"{module}.{name}") for name in names.split()}

    system = platform.system().lower()
    systems = (
        "linux",
        "windows",
        "darwin",
        "sunos",
        "smartos",
        "freebsd",
        "openbsd",
        "netbsd",
        "aix",
        "proxy",
    )
    commands = forward(
        "cmd", "run run_all run_stdout run_stderr retcode shell which has_exec"
    )
    return {
        "exceptions": {
            "SaltException": SaltException,
            "CommandExecutionError": CommandExecutionError,
            **{name: type(name, (SaltException,), {}) for name in OTHER_EXCEPTIONS},
        },
        "ext.six": {
            "PY2": False,
            "PY3": True,
            "string_types": (str,),
            "integer_types": (int,),
            "text_type": str,
            "binary_type": bytes,
            "iteritems": lambda data: iter(data.items()),
            "iterkeys": iter,
            "itervalues": lambda data: iter(data.values()),
        },
        "ext.six.moves": {"range": range, "zip": zip, "map": map, "filter": filter},
        "modules.cmdmod": {
            **commands,
            "_run_quiet": commands["run"],
            "_run_all_quiet": commands["run_all"],
            "_retcode_quiet": commands["retcode"],
        },
        "utils.args": {
            "clean_kwargs": lambda **all: {
                key: it for key, it in all.items() if not key.startswith("__")
            }
        },
        "utils.data": {
            "traverse_dict_and_list": traverse,
            "traverse_dict": traverse,
            "is_true": is_true,
        },
        "utils.decorators": {"memoize": memoize},
        "utils.dictupdate": {"update": update, "merge": merge},
        "utils.files": {"fopen": fopen, "mkstemp": mkstemp},
        "utils.json": {
            name: getattr(json, name) for name in ("load", "loads", "dump", "dumps")
        },
        "utils.network": {
            **forward("network", "interfaces ip_addrs ip_addrs6 subnets hw_addr"),
            "in_subnet": in_subnet,
        },
        "utils.odict": {"OrderedDict": collections.OrderedDict},
        "utils.path": {"which": shutil.which, "which_bin": which_bin},
        "utils.platform": {
            f"is_{name}": (lambda name=name: name == system) for name in systems
        },
        "utils.stringutils": {
            "to_str": to_text,
            "to_unicode": to_text,
            "to_bytes": to_bytes,
        },
        "utils.yaml": {
            "safe_load": load_yaml,
            "load": load_yaml,
            "safe_dump": dump_yaml,
            "dump": dump_yaml,
        },
    }


def install(functions: Any) -> None:
    """It outranks a Salt that the host still has, so that every host runs the files alike."""
    finder: Any = Finder(parts(functions))
    sys.meta_path.insert(0, finder)
