# ruff: noqa: F821
from salt.exceptions import CommandExecutionError

__virtualname__ = "greet"
__func_alias__ = {"list_": "list"}


def __virtual__():
    return __virtualname__


def hello(name, ending="!"):
    print("this is not the answer", file=open("/dev/null", "w"))  # noqa: SIM115
    __context__["calls"] = __context__.get("calls", 0) + 1
    return f"{__salt__['test.echo']('hello')} {name} in {__grains__['site']}{ending}"


def list_():
    return [__salt__["greet.hello"]("all"), "no.such" in __salt__]


def fail():
    raise CommandExecutionError("on purpose")


def typed(table):
    return {80: table.get(10), "pair": (1, b"\xff"), "kind": type(table).__name__}
