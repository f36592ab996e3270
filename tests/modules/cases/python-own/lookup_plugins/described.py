from ansible.plugins.lookup import LookupBase

DOCUMENTATION = """
name: described
options:
  joiner:
    default: "="
    vars:
      - name: described_joiner
"""


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **options):
        self.set_options(var_options=variables, direct=options)
        own = variables["hostvars"][variables["inventory_hostname"]][
            "inventory_hostname"
        ]
        values = [self._templar.template(variables.get(term)) for term in terms]
        return [
            f"{own}:{term}{self.get_option('joiner')}{value}"
            for term, value in zip(terms, values)
        ]
