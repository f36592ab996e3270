# Only reads. Sets apt_component_edits, for edit.yaml: they add apt_components to the entries that match apt_debian_mirror.
- name: Find apt's sources
  ansible.builtin.import_tasks: main.yaml

# The entries are edited in place. A second entry for one archive would have to repeat the first one's options exactly.
- name: Work out how to enable more of Debian's components
  ansible.builtin.set_fact:
    apt_component_edits: >-
      {%- set edits = [] -%}
      {%- for path, component in apt_source_files | product(apt_components) -%}
      {%-   set start = apt_stanza if path.endswith('.sources') else apt_line -%}
      {%-   set _ = edits.append([path, {'regexp': apt_lacking % (start, component), 'replace': apt_addition % component}]) -%}
      {%- endfor -%}
      {{ edits }}
  vars:
    apt_line: '^deb[ \t][^#\n]*?(?:{{ apt_debian_mirror }})'
    apt_stanza: '^(?<![^\n]\n)(?=(?:.+\n)*?URIs:.*(?:{{ apt_debian_mirror }}))(?:.+\n)*?Components:'
    apt_lacking: '(%s(?![^#\n]*[ \t]%s(?:\s|$))[^#\n]*?[ \t]main)(?=\s|$)'
    apt_addition: '\1 %s'
