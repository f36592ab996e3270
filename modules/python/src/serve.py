"""Runs Ansible modules on a host, each in a fork of this process, so that none sees another's state.

It lives in a private folder, with the code that it was sent under `lib`, and removes that at its end.
A request is a line, `MARKER JSON`. The first section of the answer says `again`, `missing NAME...`,
`copied`, or `ran`; the second has what the module printed. It must work with Python 3.7.
"""

from __future__ import annotations

import atexit
import base64
import contextlib
import importlib
import json
import os
import runpy
import shutil
import signal
import site
import sys
import tempfile
import time
import traceback
import zlib
from typing import Any, Dict, Tuple

Request = Dict[str, Any]
Section = Tuple[int, bytes, bytes]

FOLDER = os.path.dirname(os.path.abspath(__file__))
LIB = os.path.join(FOLDER, "lib")
BASIC = "ansible.module_utils.basic"
SIGNALS = (signal.SIGHUP, signal.SIGTERM)


def answer(marker: str, sections: list[Section], begins: bool = True) -> None:
    def mark(tag: object) -> bytes:
        return f"{marker}:{tag}\n".encode()

    for index, stream in enumerate((sys.stdout.buffer, sys.stderr.buffer)):
        parts = [printed[index] + mark(status) for status, *printed in sections]
        stream.write(b"".join([mark("begin") if begins else b"", *parts, mark("end")]))
        stream.flush()


def word(text: str) -> Section:
    return 0, text.encode(), b""


def receipt(name: str) -> str:
    return os.path.join(FOLDER, name + ".received")


def unpack(name: str, packed: str) -> None:
    """A bundle is `PATH NUL LENGTH NUL CONTENT` for each file, deflated."""
    data, at = zlib.decompress(base64.b64decode(packed)), 0
    while at < len(data):
        start = data.index(b"\0", data.index(b"\0", at) + 1) + 1
        path, length, _ = os.fsdecode(data[at:start]).split("\0")
        at = start + int(length)
        make_package(os.path.dirname(os.path.join(LIB, path)))
        with open(os.path.join(LIB, path), "wb") as file:
            file.write(data[start:at])
    open(receipt(name), "w").close()


def make_package(folder: str) -> None:
    """Without `__init__.py`, an Ansible that is installed on the host would win over ours."""
    if not os.path.isdir(folder):
        make_package(os.path.dirname(folder))
        os.mkdir(folder)
        open(os.path.join(folder, "__init__.py"), "w").close()


def installation() -> list[tuple[int, float] | None]:
    """Differs once a task has upgraded Python or installed a library."""
    places = [
        sys.executable,
        *getattr(site, "getsitepackages", list)(),
        site.USER_SITE or "",
    ]
    found = [os.stat(place) if os.path.exists(place) else None for place in places]
    return [(about.st_ino, about.st_mtime) if about else None for about in found]


def tell_secrets(module_class: Any) -> None:
    """Only a module knows which of its parameters are secret. It prints them before its result."""
    report = module_class._return_formatted

    def report_with_secrets(module: Any, *arguments: Any) -> Any:
        if module.no_log_values:
            print("\nsecrets: " + json.dumps([str(v) for v in module.no_log_values]))
        return report(module, *arguments)

    module_class._return_formatted = report_with_secrets


def run_python(request: Request) -> int:
    basic: Any = importlib.import_module(BASIC)
    if request.get("tells_secrets"):
        tell_secrets(basic.AnsibleModule)
    basic._ANSIBLE_ARGS = json.dumps(
        {"ANSIBLE_MODULE_ARGS": request["arguments"]}
    ).encode()
    basic._ANSIBLE_PROFILE = "legacy"
    # A module that starts itself again with another interpreter looks for these.
    given = {"_module_fqn": request["import"], "_modlib_path": LIB}
    sys.argv[1:] = []
    runpy.run_module(request["import"], given, "__main__", alter_sys=True)
    return 0


def run_program(request: Request, scratch: str) -> None:
    program = os.path.join(LIB, request["path"])
    words = [program]
    if "placeholder" in request:
        with open(program, "rb") as source:
            text = source.read().replace(
                request["placeholder"].encode(), request["input"].encode()
            )
        words = [os.path.join(scratch, os.path.basename(program))]
    else:
        text = request["input"].encode()
        words.append(os.path.join(scratch, "args"))
    with open(words[-1], "wb") as file:
        file.write(text)
    os.chmod(words[0], 0o700)
    interpreter = request["interpreter"]
    words[:0] = [sys.executable] if interpreter is None else interpreter
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvp(words[0], words)


def run_in_child(request: Request, scratch: str) -> int:
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    os.environ.update(request["environment"])
    time.tzset()
    tempfile.tempdir = None
    importlib.invalidate_caches()
    try:
        if "import" not in request:
            run_program(request, scratch)
        return run_python(request)
    except SystemExit as ending:
        if isinstance(ending.code, str):
            print(ending.code, file=sys.stderr)
        return (
            ending.code
            if isinstance(ending.code, int)
            else int(ending.code is not None)
        )
    except BaseException as error:  # noqa: BLE001 - whatever it is, it is the task's result
        failure = {"failed": True, "msg": f"Task failed: Module failed: {error}"}
        print("\n" + json.dumps({**failure, "module_stderr": traceback.format_exc()}))
        return 1


def run(request: Request) -> Section:
    """Output goes to nameless files, since a daemon of the module's could keep a pipe open."""
    with contextlib.ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(dir=FOLDER))
        out, err = (
            stack.enter_context(tempfile.TemporaryFile(dir=FOLDER)) for _ in "12"
        )
        child = os.fork()
        if child == 0:
            status = 1
            try:
                for number, file in enumerate(
                    (os.open(os.devnull, os.O_RDONLY), out.fileno(), err.fileno())
                ):
                    os.dup2(file, number)
                status = run_in_child(request, scratch)
                atexit._run_exitfuncs()
                sys.stdout.flush()
                sys.stderr.flush()
            finally:
                os._exit(status)
        ending = os.waitpid(child, 0)[1]
        status = (
            os.WEXITSTATUS(ending)
            if os.WIFEXITED(ending)
            else 128 + os.WTERMSIG(ending)
        )
        out.seek(0)
        err.seek(0)
        return status, out.read(), err.read()


def copy_for_job() -> Section:
    """A job outlives this process, and so needs a folder of its own."""
    copy = tempfile.mkdtemp(prefix="converge-", dir=os.path.dirname(FOLDER))
    shutil.copytree(LIB, os.path.join(copy, "lib"))
    return word(sys.executable + "\n" + shutil.copy(__file__, copy))


def handle(request: Request) -> list[Section]:
    for name, packed in request.pop("bundles").items():
        unpack(name, packed)
    missing = [name for name in request["needs"] if not os.path.exists(receipt(name))]
    if missing:
        return [word(" ".join(["missing", *missing]))]
    if request["copies"]:
        return [word("copied"), copy_for_job()]
    if "import" in request and BASIC not in sys.modules:
        # Most of a module's time is this import. If it fails, the fork will say why.
        importlib.invalidate_caches()
        with contextlib.suppress(Exception):
            importlib.import_module(BASIC)
    return [word("ran"), run(request)]


def serve(marker: str, interpreters: list[str]) -> None:
    is_restart = marker.endswith("+")
    answer(marker.rstrip("+"), [word("again")] if is_restart else [], begins=is_restart)
    started_with = installation()
    for line in iter(sys.stdin.buffer.readline, b""):
        marker, text = line.decode().split(" ", 1)
        if installation() != started_with:
            os.execv(
                "/bin/sh",
                ["sh", FOLDER + "/start.sh", FOLDER, marker + "+", *interpreters],
            )
        answer(marker, handle(json.loads(text)) if text.strip() else [])


def run_job() -> int:
    status, out, err = run(json.load(sys.stdin))
    sys.stdout.buffer.write(out)
    sys.stderr.buffer.write(err)
    return status


def main() -> None:
    sys.path[0] = LIB
    for number in SIGNALS:
        signal.signal(number, lambda *_: sys.exit(1))
    try:
        if len(sys.argv) == 1:
            sys.exit(run_job())
        serve(sys.argv[1], sys.argv[2:])
    finally:
        shutil.rmtree(FOLDER, ignore_errors=True)


if __name__ == "__main__":
    main()
