- name: Add Docker's repository
  when: docker_repository | length > 0
  block:
    - name: Make the folder for keys
      ansible.builtin.file:
        path: /etc/apt/keyrings
        state: directory
        mode: "0755"

    - name: Fetch Docker's key
      ansible.builtin.get_url:
        url: "{{ docker_repository_key }}"
        dest: /etc/apt/keyrings/docker.asc
        mode: "0644"
      when: not ansible_check_mode

    - name: Name the repository
      ansible.builtin.copy:
        content: |
          # Written by the role `docker`.
          Types: deb
          URIs: {{ docker_repository }}
          Suites: {{ ansible_facts['distribution_release'] }}
          Components: stable
          Signed-By: /etc/apt/keyrings/docker.asc
        dest: /etc/apt/sources.list.d/docker.sources
        mode: "0644"

- name: Install Docker
  ansible.builtin.apt:
    name: "{{ docker_missing }}"
    update_cache: true
    # Docker's packages would displace a distribution's own.
    fail_on_autoremove: true
  when: not docker_is_pending

# In a dry run apt may not know the repository.
- name: Say what a real run installs
  ansible.builtin.debug:
    msg: "{{ docker_missing }}"
  changed_when: true
  when: docker_is_pending
