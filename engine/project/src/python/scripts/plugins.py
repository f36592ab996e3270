"""Runs filter, test, lookup, inventory and vars plugins, with the user's ansible-core.

A request is answered with a `result`, an `error`, or neither if there is no such plugin. While
converge answers a question, a further request may come first.
"""

from pathlib import Path
from typing import Any

from converge_link import (
    LINK,
    Message,
    Variables,
    as_written,
    failure,
    file_loader,
    loaders,
    plain,
    templar_over,
    trusted,
    written_variables,
)

VARS_PLUGINS: dict[str, Any] = {}


def find(request: Message, **given: Any) -> Any:
    loader = getattr(loaders(request), request["kind"] + "_loader")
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
    result = environment.call_filter("it", value, rest, request["keywords"], context)
    return {"result": plain(result)}


def look_up(request: Message) -> Message:
    files, variables = file_loader(request["folder"]), Variables()
    templar = templar_over(variables, files)
    plugin = find(request, loader=files, templar=templar)
    if plugin is None:
        return {}
    # Jinja takes them only all at once, which most lookups can be spared.
    if "_templar" in Path(plugin._original_path).read_text(errors="replace"):
        templar.available_variables = written_variables()
    terms, options = request["positional"], request["keywords"]
    return {"result": plain(plugin.run(terms, variables=variables, **options))}


def list_inventory(request: Message) -> Message:
    from ansible.inventory.data import InventoryData
    from ansible.utils.vars import load_extra_vars

    plugin, path = find(request), request["path"]
    if plugin is None:
        return {}
    if not plugin.verify_file(path):
        return {"result": None}
    files, inventory = file_loader(None), InventoryData()
    read = files.load_from_file
    # converge may have read the source already, and opened its vault values.
    files.load_from_file = lambda name, *more, **named: (
        trusted(request["options"])
        if name == path and request["options"]
        else read(name, *more, **named)
    )
    inventory.current_source = path
    # Ansible keeps them here once it has read its command line.
    load_extra_vars.extra_vars = request["extra_vars"]
    plugin.parse(inventory, files, path, cache=request["cache"])
    if getattr(plugin, "_cache", None):
        plugin.update_cache_if_changed()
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


def read_variables(request: Message) -> Message:
    """Those of one host or group, for one folder."""
    from ansible.inventory.group import Group
    from ansible.inventory.host import Host

    name = request["name"]
    plugin = VARS_PLUGINS[name] = VARS_PLUGINS.get(name) or find(request)
    if plugin is None:
        return {}
    has_stage = hasattr(plugin, "has_option") and plugin.has_option("stage")
    if has_stage and plugin.get_option("stage") == "inventory" and request["is_late"]:
        return {"result": {}}
    is_host = request["groups"] is not None
    entity = Host(request["entity"]) if is_host else Group(request["entity"])
    for group in request["groups"] or []:
        entity.add_group(Group(group))
    found = plugin.get_vars(file_loader(request["path"]), request["path"], [entity])
    return {"result": plain(found or {}, as_written)}


def handle(request: Message) -> Message:
    kinds = {"lookup": look_up, "inventory": list_inventory, "vars": read_variables}
    try:
        loaders(request)
        return kinds.get(request["kind"], apply)(request)
    except Exception as error:  # noqa: BLE001 - whatever it is, it is the plugin's failure
        return failure(error)


LINK.open_standard_input()
LINK.pass_on_output()
LINK.handle = handle
LINK.receive()
