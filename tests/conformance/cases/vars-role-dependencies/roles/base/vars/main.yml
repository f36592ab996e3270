var: base
only_base: exported
