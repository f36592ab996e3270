import os

from ansible.plugins.vars import BaseVarsPlugin


class VarsModule(BaseVarsPlugin):
    def get_vars(self, loader, path, entities):
        file = os.path.join(path, "settings.yml")
        if [entity.name for entity in entities] != ["all"] or not os.path.exists(file):
            return {}
        return loader.load_from_file(file, trusted_as_template=True)
