- name: Look for LINBIT's key, and for another entry for the repository
  ansible.builtin.shell: |
    [ ! -e /etc/apt/trusted.gpg.d/linbit-keyring.gpg ] || echo key
    ! grep -hsF --exclude=linstor.sources {{ linstor_repository.rstrip('/') | quote }} \
        /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources | grep -qv '^ *#' || echo entry
  register: linstor_apt
  changed_when: false
  check_mode: false

- name: Install LINBIT's key
  ansible.builtin.apt:
    deb: "{{ linstor_keyring_package }}"
  when: "'key' not in linstor_apt.stdout_lines and 'entry' not in linstor_apt.stdout_lines"

- name: Add the repository
  ansible.builtin.copy:
    content: |
      # Written by the role `linstor`.
      Types: deb
      URIs: {{ linstor_repository }}
      Suites: {{ linstor_repository_suite }}
      Components: drbd-9
      Signed-By: /etc/apt/trusted.gpg.d/linbit-keyring.gpg
    dest: /etc/apt/sources.list.d/linstor.sources
    mode: "0644"
  register: linstor_source
  when: "'entry' not in linstor_apt.stdout_lines"

# Asking apt, and not whether the task above changed, also mends a run that stopped between the two.
- name: Ask whether apt knows the repository
  ansible.builtin.command: apt-cache policy linstor-client
  register: linstor_policy
  changed_when: false
  check_mode: false

- name: Get apt's lists ready
  ansible.builtin.import_role:
    name: apt-sources
    tasks_from: lists.yaml
  vars:
    apt_wanted: "{{ linstor_packages + linstor_future_headers + (['linstor-controller'] if linstor_has_controller else []) }}"
    apt_sources_changed: "{{ linstor_source is changed or 'drbd-9' not in linstor_policy.stdout }}"
