# validate_argument_spec on its own: types, rules between options, and what it reports.
- hosts: localhost
  gather_facts: false
  tasks:
    - validate_argument_spec:
        argument_spec: "{{ item.0 }}"
        provided_arguments: "{{ item.1 }}"
      loop:
        - [{a: {type: bool}}, {a: "yes"}]
        - [{a: {type: bool}}, {a: maybe}]
        - [{a: {type: str}}, {a: 5}]
        - [{a: {type: str}}, {a: [1]}]
        - [{a: {type: str, required: true}}, {a: null}]
        - [{a: {type: int}}, {a: null}]
        - [{a: {type: int, default: 1}}, {a: null}]
        - [{a: {type: int}}, {a: 1.5}]
        - [{a: {type: float}}, {a: "1.5"}]
        - [{a: {type: dict}}, {a: [1]}]
        - [{a: {type: dict}}, {a: k=v}]
        - [{a: {type: list, elements: int}}, {a: "1,2"}]
        - [{a: {type: list, elements: int}}, {a: [x]}]
        - [{a: {type: list}}, {a: {k: v}}]
        - [{a: {type: list, choices: [x, y]}}, {a: [x, z]}]
        - [{a: {type: int, choices: [1, 2]}}, {a: "2"}]
        - [{a: {choices: ["yes", "no"]}}, {a: true}]
        - [{a: {type: bytes}}, {a: 1KB}]
        - [{a: {type: bytes}}, {a: lots}]
        - [{a: {type: json}}, {a: 5}]
        - [{a: {type: raw, required: true, aliases: [b]}}, {b: 1}]
        - [{a: {}}, {b: 1}]
        - [{a: {type: dict, options: {x: {}, y: {}}, mutually_exclusive: [[x, y]]}}, {a: {x: 1, y: 1}}]
        - [{a: {type: dict, options: {x: {}, y: {}}, required_together: [[x, y]]}}, {a: {x: 1}}]
        - [{a: {type: dict, options: {x: {}, y: {}}, required_one_of: [[x, y]]}}, {a: {}}]
        - [{a: {type: dict, options: {x: {}, y: {}}, required_if: [[x, "on", [y]]]}}, {a: {x: "on"}}]
        - [{a: {type: dict, options: {x: {}, y: {}}, required_by: {x: y}}}, {a: {x: 1}}]
        - [{a: {type: dict, options: {x: {required: true}}}}, {}]
      register: tried
      ignore_errors: true
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for result in tried.results %}
          {{ result.item.1 }} {{ result is failed }} {{ result.argument_errors | default([]) | length }}
          {% endfor %}
          {{ tried.results[0].msg }}
