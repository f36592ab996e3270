"""Serves converge's requests for a tree's own Python files. It must work with Python 3.7.

It lives in a private folder, and removes that at its end. A message is a line, `MARKER JSON`, and
the reply is one section of JSON. A request has `do`. The reply to it has `value`, `error` or
`refused`, or else `ask`, in which case the next message is the answer or a further request.
The first message brings the other files.
"""

from __future__ import annotations

import base64
import importlib
import json
import os
import shutil
import signal
import sys
from typing import Any

FOLDER = os.path.dirname(os.path.abspath(__file__))
TAGS = PAIRS, TUPLE, BYTES = "__pairs__", "__tuple__", "__bytes__"


class Channel:
    """Keeps the standard streams to itself, since a tree's code may print or start daemons."""

    def __init__(self, marker: str) -> None:
        self.marker = marker
        self.input = os.fdopen(os.dup(0), "rb")
        self.outputs = [os.fdopen(os.dup(number), "wb") for number in (1, 2)]
        nothing = os.open(os.devnull, os.O_RDWR)
        for number in range(3):
            os.dup2(nothing, number)

    def frame(self, section: bytes | None, begins: bool = True) -> None:
        for stream, content in zip(self.outputs, (section, b"")):
            parts = [self.mark("begin")] if begins else []
            if section is not None:
                parts += [content or b"", self.mark("0")]
            stream.write(b"".join([*parts, self.mark("end")]))
            stream.flush()

    def mark(self, tag: str) -> bytes:
        return f"{self.marker}:{tag}\n".encode()

    def send(self, message: dict[str, Any]) -> None:
        self.frame(json.dumps(tagged(message)).encode())

    def receive(self) -> Any:
        for line in iter(self.input.readline, b""):
            self.marker, text = line.decode().split(" ", 1)
            if text.strip():
                return json.loads(text, object_hook=untagged)
            self.frame(None)
        end()


def tagged(value: Any) -> Any:
    """JSON has no form for bytes, tuples, or keys that are not text."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (bytes, bytearray)):
        return {BYTES: base64.b64encode(value).decode()}
    if hasattr(value, "keys"):
        if all(isinstance(key, str) and key not in TAGS for key in value):
            return {key: tagged(value[key]) for key in value}
        return {PAIRS: [[tagged(key), tagged(value[key])] for key in value]}
    if not hasattr(value, "__iter__"):
        return str(value)
    items = [tagged(item) for item in value]
    return {TUPLE: items} if isinstance(value, tuple) else items


def untagged(entries: dict[str, Any]) -> Any:
    if BYTES in entries:
        return base64.b64decode(entries[BYTES])
    if TUPLE in entries:
        return tuple(entries[TUPLE])
    return dict(entries.get(PAIRS, entries))


def unpack(files: dict[str, str]) -> None:
    for name, source in files.items():
        path = os.path.join(FOLDER, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "w", encoding="utf-8") as file:
            file.write(source)
    importlib.invalidate_caches()


def end(*_: Any) -> None:
    """No `except` of a tree's may keep this process alive."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    os._exit(0)


def main() -> None:
    sys.dont_write_bytecode = True
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, end)
    try:
        channel = Channel(sys.argv[1])
        channel.frame(None, begins=False)
        request = channel.receive()
        unpack(request.pop("files"))
        loader = importlib.import_module("loader").Loader(channel, FOLDER)
        while True:
            channel.send(loader.serve(request))
            request = channel.receive()
    finally:
        end()


if __name__ == "__main__":
    main()
