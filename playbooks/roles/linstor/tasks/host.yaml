- name: Check the settings and the disks
  ansible.builtin.import_tasks: checks.yaml

- name: Add LINBIT's repository
  ansible.builtin.import_tasks: repository.yaml

- name: Note whether a dry run leaves programs out
  ansible.builtin.set_fact:
    linstor_is_pending: "{{ ansible_check_mode and apt_missing | length > 0 }}"

- name: Install the software
  when: apt_can_install
  block:
    - name: Keep to the cluster's version
      ansible.builtin.import_tasks: version.yaml

    - name: Install the packages
      ansible.builtin.import_tasks: packages.yaml

# A dry run cannot ask programs that it has not really installed.
- name: Configure the software
  when: not linstor_is_pending
  block:
    - name: Prepare the storage
      ansible.builtin.import_tasks: storage.yaml
      when: linstor_is_satellite

    - name: Start the services
      ansible.builtin.import_tasks: services.yaml

    - name: Join the cluster
      ansible.builtin.import_tasks: cluster.yaml
