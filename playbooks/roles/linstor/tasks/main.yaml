- name: Set up LINSTOR
  ansible.builtin.include_tasks: host.yaml
  when: linstor_role | length > 0
