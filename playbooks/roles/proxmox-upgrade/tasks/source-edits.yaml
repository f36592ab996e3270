# Only reads. Afterwards pve_source_edits is defined.
- name: Find apt's sources, and the components for the microcode and the driver
  ansible.builtin.import_role:
    name: apt-sources
    tasks_from: components.yaml
  vars:
    apt_components: "{{ pve_components }}"
    apt_debian_mirror: "{{ pve_debian_mirror }}"
