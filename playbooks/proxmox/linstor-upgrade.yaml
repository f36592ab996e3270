- name: Move LINSTOR to a newer version
  hosts: "{{ target }}"
  become: true
  gather_facts: false
  # All hosts move, or none.
  any_errors_fatal: true
  tasks:
    - name: Upgrade LINSTOR, where the host has a part in it
      ansible.builtin.include_role:
        name: linstor
        tasks_from: upgrade.yaml
      when: linstor_role | default('') | length > 0
