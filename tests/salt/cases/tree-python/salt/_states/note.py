# ruff: noqa: F821
import os


def written(name, text="none"):
    answer = {"name": name, "result": True, "changes": {}, "comment": "It is there"}
    if not os.path.exists(name):
        answer["changes"] = {"new": name}
        if __opts__["test"]:
            return {**answer, "result": None}
        with open(name, "w") as file:
            file.write(__salt__["greet.hello"](text))
    return answer


def wrapped(name):
    contents = "{{ salt['greet.hello']('nested') }}"
    return __states__["file.managed"](name=name, contents=contents, template="jinja")


def broken(name):
    return 1 / 0


def mod_watch(name, **more):
    changes = {"reacted": more["sfun"]}
    return {"name": name, "result": True, "changes": changes, "comment": ""}
