"""Runs filter, test, lookup and inventory plugins on the controller, with the user's ansible-core.

Each line of input is a request, and is answered with a `result`, an `error`, or neither if there is
no such plugin. Meanwhile a lookup may ask for a `variable`, and a further request may come first.
"""

import datetime
import json
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

Message = dict[str, Any]
PAIRS = "__converge_pairs"

# Plugins print and read, so the pipes move out of their way.
REQUESTS, ANSWERS = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
SAID = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - open for as long as the process lives
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(SAID.fileno(), 1)
os.dup2(SAID.fileno(), 2)


def plain(value: Any) -> Any:
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, Mapping):
        if all(isinstance(key, str) for key in value):
            return {key: plain(value[key]) for key in value}
        return {PAIRS: [[plain(key), plain(item)] for key, item in value.items()]}
    return (
        [plain(item) for item in value] if isinstance(value, Iterable) else str(value)
    )


def send(message: Message) -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    SAID.seek(0)
    message["said"] = SAID.read().decode(errors="replace")
    SAID.seek(0)
    SAID.truncate()
    print(json.dumps(message), file=ANSWERS, flush=True)


def receive() -> Message:
    """Answers requests until something else comes."""
    while line := REQUESTS.readline():
        message: Message = json.loads(
            line, object_hook=lambda it: dict(it.get(PAIRS, it))
        )
        if "kind" not in message:
            return message
        send(handle(message))
    os._exit(0)


class Variables(Mapping[str, Any]):
    """The task's variables, or `hostvars`, or one host's. converge renders each when it is read."""

    def __init__(self, *path: str) -> None:
        self.path = path

    def ask(self, *more: str) -> Message:
        send({"variable": [*self.path, *more]})
        answer = receive()
        if "error" in answer:
            raise ValueError(answer["error"])
        return answer

    def __getitem__(self, name: str) -> Any:
        answer = self.ask(name)
        if not answer:
            raise KeyError(name)
        return Variables(*self.path, name) if "names" in answer else answer["value"]

    def __iter__(self) -> Iterator[str]:
        yield from self.ask()["names"]

    def __len__(self) -> int:
        return len(self.ask()["names"])

    def copy(self) -> "Variables":
        return self


@cache
def loaders(*collections: str) -> Any:
    import warnings

    warnings.simplefilter("ignore")
    from ansible.plugins import loader
    from ansible.utils.collection_loader import AnsibleCollectionConfig

    if not AnsibleCollectionConfig.collection_finder:
        loader.init_plugin_loader(list(collections))
    return loader


def find(request: Message, **given: Any) -> Any:
    loader = getattr(loaders(*request["collections"]), request["kind"] + "_loader")
    for folder in request["folders"]:
        loader.add_directory(folder)
    try:
        return loader.get(request["name"], **given)
    except KeyError:
        return None


def apply(request: Message) -> Message:
    import jinja2

    plugin = find(request)
    if plugin is None:
        return {}
    # Jinja hands an environment or a context to the functions that ask for one.
    environment = jinja2.Environment()
    environment.filters["it"] = plugin.j2_function
    context = environment.from_string("").new_context()
    value, *rest = request["positional"]
    return {
        "result": plain(
            environment.call_filter("it", value, rest, request["keywords"], context)
        )
    }


def look_up(request: Message) -> Message:
    loaders(*request["collections"])
    from ansible.parsing.dataloader import DataLoader
    from ansible.template import Templar

    files, variables = DataLoader(), Variables()
    files.set_basedir(request["folder"] or ".")
    templar = Templar(loader=files)
    templar.available_variables = variables
    plugin = find(request, loader=files, templar=templar)
    if plugin is None:
        return {}
    return {
        "result": plain(
            plugin.run(
                request["positional"], variables=variables, **request["keywords"]
            )
        )
    }


def trusted(value: Any) -> Any:
    """The user wrote an inventory source, so its text may hold templates."""
    from ansible import template

    if isinstance(value, dict):
        return {key: trusted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [trusted(item) for item in value]
    return (
        getattr(template, "trust_as_template", str)(value)
        if isinstance(value, str)
        else value
    )


def list_inventory(request: Message) -> Message:
    plugin, path = find(request), request["path"]
    if plugin is None:
        return {}
    if not plugin.verify_file(path):
        return {
            "error": "it does not take this file",
            "hint": "most plugins insist on how the name ends",
        }
    from ansible.inventory.data import InventoryData
    from ansible.parsing.dataloader import DataLoader

    # converge has read the source already, and opened its vault values.
    files, inventory = DataLoader(), InventoryData()
    read = files.load_from_file
    files.load_from_file = lambda name, *more, **named: (
        trusted(request["options"]) if name == path else read(name, *more, **named)
    )
    inventory.current_source = path
    plugin.parse(inventory, files, path, cache=False)
    listing: Message = {
        name: {
            "hosts": [host.name for host in group.hosts],
            "children": [child.name for child in group.child_groups],
            "vars": group.vars,
        }
        for name, group in inventory.groups.items()
    }
    listing["all"]["hosts"] = list(inventory.hosts)
    listing["_meta"] = {
        "hostvars": {name: host.vars for name, host in inventory.hosts.items()}
    }
    return {"result": plain(listing)}


def handle(request: Message) -> Message:
    try:
        return {"lookup": look_up, "inventory": list_inventory}.get(
            request["kind"], apply
        )(request)
    except Exception as error:  # noqa: BLE001 - whatever it is, it is the plugin's failure
        answer = {"error": str(error) or type(error).__name__}
        cause = error.__cause__ or error.__context__ or error
        if isinstance(cause, ModuleNotFoundError):
            answer["hint"] = (
                f"install it with `{sys.executable} -m pip install {cause.name}`"
            )
        return answer


receive()
