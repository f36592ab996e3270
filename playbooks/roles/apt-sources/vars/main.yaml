apt_needs_lists: "{{ 'no-lists' in apt_state.stdout_lines or apt_sources_changed | bool }}"
