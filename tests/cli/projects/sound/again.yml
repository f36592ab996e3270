- include_tasks: again.yml
  when: more
