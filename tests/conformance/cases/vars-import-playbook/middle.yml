- import_playbook: inner.yml
  vars: {both: middle}
