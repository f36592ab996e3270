"""Ansible's side of `converge compare`: prints each result as one line of JSON."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

from ansible.playbook.task import Task
from ansible.plugins.callback import CallbackBase

MARK = "converge-compare "

if os.environ.get("CONVERGE_FORCES_CHECK"):
    # Workers are forked later, so no task of any role or include escapes this.
    Task.check_mode = property(
        lambda _: True, lambda task, value: vars(task).update(_check_mode=value)
    )


def texts(result: dict[str, Any]) -> list[dict[str, Any]]:
    """The diffs of a result, and of its loop's items."""
    found = result.get("diff") or []
    diffs = list(found) if isinstance(found, list) else [found]
    items = result.get("results")
    for item in items if isinstance(items, list) else []:
        diffs += texts(item) if isinstance(item, dict) and item.get("changed") else []
    return [diff for diff in diffs if isinstance(diff, dict)]


def items(result: dict[str, Any]) -> list[str]:
    """The status of each item of a loop. Some modules have `results` of their own."""
    found = result.get("results")
    return [
        next(
            (word for word in ("failed", "skipped", "changed") if item.get(word)), "ok"
        )
        for item in (found if isinstance(found, list) else [])
        if isinstance(item, dict) and "ansible_loop_var" in item
    ]


def plain(value: Any) -> Any:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


class CallbackModule(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "converge_compare"

    def report(self, status: str, result: Any) -> None:
        host, task, values = (
            getattr(result, name, None) or getattr(result, "_" + name)
            for name in ("host", "task", "result")
        )
        line = {
            "host": host.get_name(),
            "place": task.get_path(),
            "name": task.get_name(),
            "action": task.action,
            "status": status,
            "message": values.get("msg")
            if status in ("failed", "unreachable")
            else None,
            "items": items(values),
            "diffs": texts(values) if status == "changed" else [],
        }
        sys.stdout.write(f"\n{MARK}{json.dumps(line, default=plain)}\n")
        sys.stdout.flush()

    def v2_runner_on_ok(self, result: Any) -> None:
        self.report("changed" if result.is_changed() else "ok", result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.report("failed", result)

    def v2_runner_on_skipped(self, result: Any) -> None:
        self.report("skipped", result)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.report("unreachable", result)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        sys.stdout.write(f"\n{MARK}end\n")
