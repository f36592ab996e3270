# A condition on import_playbook and its handlers and facts; names that are templates.
- import_playbook: other.yml
  when: done is not defined
- import_playbook: other.yml
  when: done is not defined
