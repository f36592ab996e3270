from ansible.inventory.host import Host
from ansible.plugins.vars import BaseVarsPlugin


class VarsModule(BaseVarsPlugin):
    def get_vars(self, loader, path, entities):
        if [entity.name for entity in entities] != ["all"]:
            return {"is_host": True} if any(type(it) is Host for it in entities) else {}
        return {"outranked": "beneath", "inert": "{{ 6 * 7 }}"}
