"""Serves converge's requests for a tree's own Python files. It must work with Python 3.7.

It lives in a private folder, and removes that at its end. A message is a line, `MARKER JSON`, and
the reply is one section of JSON. A request has `do`. The reply to it has `value`, `error` or
`refused`, or else `ask`, in which case the next message is the answer or a further request.
The first message brings the other files.
"""

from __future__ import annotations

import importlib
import json
import os
import shutil
import signal
import sys
from typing import Any

FOLDER = os.path.dirname(os.path.abspath(__file__))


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
        self.frame(json.dumps(message, default=plain).encode())

    def receive(self) -> Any:
        for line in iter(self.input.readline, b""):
            self.marker, text = line.decode().split(" ", 1)
            if text.strip():
                return json.loads(text)
            self.frame(None)
        end()


def plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "keys"):
        return dict(value)
    return list(value) if hasattr(value, "__iter__") else str(value)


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
