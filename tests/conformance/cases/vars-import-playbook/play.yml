# An import's vars against the play's own and against vars_files, through two levels.
- import_playbook: middle.yml
  vars: {outer: outer, both: outer, filed: outer}
