- name: Check the settings and the disks
  ansible.builtin.import_tasks: checks.yaml

- name: Add LINBIT's repository
  ansible.builtin.import_tasks: repository.yaml

- name: Install the software
  ansible.builtin.import_tasks: packages.yaml
  when: not (ansible_check_mode and linstor_source is changed)

# A dry run cannot ask programs that it has not really installed.
- name: Configure the software
  when: not (ansible_check_mode and [linstor_source, linstor_software, linstor_controller_package] | select('changed') | list)
  block:
    - name: Prepare the storage
      ansible.builtin.import_tasks: storage.yaml
      when: linstor_is_satellite

    - name: Start the services
      ansible.builtin.import_tasks: services.yaml

    - name: Join the cluster
      ansible.builtin.import_tasks: cluster.yaml
