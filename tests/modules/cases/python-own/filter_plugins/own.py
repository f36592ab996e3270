import jinja2
from ansible.errors import AnsibleFilterError


def shout(text, times=1):
    if not text:
        raise AnsibleFilterError("nothing to shout")
    return text.upper() + "!" * times


class FilterModule:
    def filters(self):
        return {
            "shout": shout,
            "inverted": lambda mapping: {value: key for key, value in mapping.items()},
            "with_context": jinja2.pass_context(lambda context, value: [value]),
        }
