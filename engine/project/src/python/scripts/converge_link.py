"""What the scripts for the controller's Python share: the line to converge, and Ansible's loaders.

Each message is a line of JSON. While it works on a request, a script may ask converge for a
`variable`, for all as they are `written`, or to open a `vault`.
"""

import base64
import datetime
import json
import os
import socket
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import IO, Any

Message = dict[str, Any]
PAIRS = "__converge_pairs"
TEMPLATE = os.environ.pop("CONVERGE_TEMPLATE_KEY")


class Link:
    def __init__(self) -> None:
        self.said: IO[bytes] | None = None
        self.handle: Callable[[Message], Message] | None = None

    def open(self, descriptor: int) -> None:
        self.socket = socket.socket(fileno=descriptor)
        self.incoming = self.socket.makefile("rb")

    def open_standard_input(self) -> None:
        """Plugins may read, so the line moves out of their way."""
        self.open(os.dup(0))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def pass_on_output(self) -> None:
        """What is printed from now on goes to converge with the next message."""
        self.said = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - open for as long as the process lives
        os.dup2(self.said.fileno(), 1)
        os.dup2(self.said.fileno(), 2)

    def send(self, message: Message) -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        if self.said:
            self.said.seek(0)
            message["said"] = self.said.read().decode(errors="replace")
            self.said.seek(0)
            self.said.truncate()
        self.socket.sendall(json.dumps(message).encode() + b"\n")

    def receive(self) -> Message:
        """Has `handle` answer requests until something else comes. Ends the process with the line."""
        while line := self.incoming.readline():
            message: Message = json.loads(line, object_hook=decoded)
            if "kind" not in message or not self.handle:
                return message
            self.send(self.handle(message))
        sys.exit()

    def ask(self, question: Message) -> Message:
        self.send(question)
        answer = self.receive()
        if "error" in answer:
            raise ValueError(answer["error"])
        return answer


LINK = Link()


def decoded(mapping: Message) -> Any:
    if TEMPLATE in mapping:
        return trusted(mapping[TEMPLATE])
    return dict(mapping.get(PAIRS, mapping))


def plain(value: Any, text: Callable[[Any], Any] = str) -> Any:
    if value is None or isinstance(value, (bool, int, float)):
        return value
    if isinstance(value, str) or is_sealed(value):
        return text(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, Mapping):
        if all(isinstance(key, str) for key in value):
            return {key: plain(value[key], text) for key in value}
        return {PAIRS: [[plain(key), plain(item, text)] for key, item in value.items()]}
    if isinstance(value, Iterable):
        return [plain(item, text) for item in value]
    return str(value)


def is_sealed(value: Any) -> bool:
    return type(value).__name__ in ("EncryptedString", "AnsibleVaultEncryptedUnicode")


def as_written(text: Any) -> Any:
    """Keeps a vault value sealed, and marks the text that Ansible would take for a template."""
    from ansible import template

    if is_sealed(text):
        sealed = text._ciphertext
        return {"__ansible_vault": plain(sealed)}
    unless_unsafe = lambda text: not hasattr(text, "__UNSAFE__")
    is_template = getattr(template, "is_trusted_as_template", unless_unsafe)
    return {TEMPLATE: str(text)} if is_template(text) else str(text)


def trusted(value: Any) -> Any:
    """For what the user wrote, whose text may hold templates."""
    from ansible import template

    if isinstance(value, dict):
        return {key: trusted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [trusted(item) for item in value]
    if isinstance(value, str):
        return getattr(template, "trust_as_template", str)(value)
    return value


class Variables(Mapping[str, Any]):
    """The task's variables, or `hostvars`, or one host's. converge renders each when it is read."""

    def __init__(self, *path: str) -> None:
        self.path = path

    def __getitem__(self, name: str) -> Any:
        answer = LINK.ask({"variable": [*self.path, name]})
        if not answer:
            raise KeyError(name)
        return Variables(*self.path, name) if "names" in answer else answer["value"]

    def __iter__(self) -> Iterator[str]:
        yield from LINK.ask({"variable": self.path})["names"]

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def copy(self) -> "Variables":
        return self


def written_variables() -> Message:
    """The task's variables as Ansible holds them, for its own Jinja to render."""
    answer = LINK.ask({"written": True})
    return {**answer["written"], **{name: Variables(name) for name in answer["scopes"]}}


def file_loader(folder: str | None) -> Any:
    """Ansible's reader of files. The vault passwords stay with converge."""
    from ansible.parsing.dataloader import DataLoader

    class Vault:
        secrets = (("converge", None),)

        def decrypt(self, sealed: Any, *_: Any, **__: Any) -> bytes:
            return base64.b64decode(LINK.ask({"vault": plain(sealed)})["content"])

    files = DataLoader()
    files._vault = Vault()
    files.set_basedir(folder or ".")
    return files


def templar_over(variables: Mapping[str, Any], files: Any) -> Any:
    from ansible.template import Templar

    templar = Templar(loader=files)
    templar.available_variables = variables
    return templar


@cache
def start_loaders(*collections: str) -> Any:
    warnings.simplefilter("ignore")
    from ansible.plugins import loader
    from ansible.utils.collection_loader import AnsibleCollectionConfig

    if not AnsibleCollectionConfig.collection_finder:
        loader.init_plugin_loader(list(collections))
    return loader


def loaders(request: Message) -> Any:
    """The module with Ansible's loaders, which know the project's folders of plugins."""
    loader = start_loaders(*request["collections"])
    for kind, folders in request["folders"].items():
        for folder in folders:
            getattr(loader, f"{kind}_loader").add_directory(folder)
    return loader


def failure(error: Exception) -> Message:
    answer = {"error": str(error) or type(error).__name__}
    cause = error.__cause__ or error.__context__ or error
    if isinstance(cause, ModuleNotFoundError):
        answer["hint"] = (
            f"install it with `{sys.executable} -m pip install {cause.name}`"
        )
    return answer
