outranking: over
derived: "{{ inventory_hostname | upper }}"
