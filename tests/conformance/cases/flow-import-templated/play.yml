# An import's name may use play variables, vars_files and extra variables.
- hosts: localhost
  gather_facts: false
  vars: {first: one, role: app}
  vars_files: [values.yml]
  roles: ["{{ role }}"]
  tasks:
    - import_tasks: "{{ first }}.yml"
    - import_tasks: {file: "{{ playbook_dir }}/{{ second }}.yml"}
    - import_role: {name: app, tasks_from: "{{ last }}"}
