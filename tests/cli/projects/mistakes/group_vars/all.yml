port: "{{ 80 | itn }}"
