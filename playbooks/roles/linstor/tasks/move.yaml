- name: Find the host's packages of that version
  ansible.builtin.shell: |
    for package in linstor-common linstor-controller linstor-satellite; do
        [ "$(dpkg-query --show --showformat '${db:Status-Want}' $package 2>/dev/null | grep -cxE 'install|hold')" = 1 ] || continue
        { apt-cache madison $package | cut -d '|' -f 2; dpkg-query --show --showformat ' ${Version}\n' $package; } |
            grep -m 1 -F ' '{{ linstor_cluster_version | quote }}- | xargs printf "$package=%s\n"
    done
  register: linstor_wanted
  changed_when: false
  check_mode: false

# So that a host which cannot have them stops the run while the cluster is still of one version.
- name: Download the packages
  ansible.builtin.command:
    argv: "{{ ['apt-get', 'install', '--yes', '--download-only', '--no-remove', '--allow-downgrades'] + linstor_wanted.stdout_lines }}"
  changed_when: false
  when: not ansible_check_mode

- name: Keep apt to that version
  ansible.builtin.import_tasks: pin.yaml
  vars:
    linstor_pinned_version: "{{ linstor_cluster_version }}"

# The packages would start a second controller on a host that only stands by. The controller's copies its database.
- name: Install the packages, without restarting anything
  ansible.builtin.apt:
    name: "{{ linstor_wanted.stdout_lines }}"
    allow_downgrade: true
    fail_on_autoremove: true
    policy_rc_d: 101
  register: linstor_moved

- name: Ask the controller for its version
  ansible.builtin.command:
    argv: "{{ linstor_client + ['-m', '--output-version', 'v1', 'controller', 'version'] }}"
  register: linstor_controller_version
  changed_when: false
  failed_when: false
  check_mode: false

# These go by what runs, so that a second run finishes one that was cut off.
- name: Restart the controller
  ansible.builtin.command: >-
    systemctl {{ 'restart' if linstor_runs_controller and linstor_manage_controller | bool else 'try-restart' }} linstor-controller
  when:
    - linstor_has_controller
    - linstor_controller_version.stdout | default('') is not search('"' ~ linstor_cluster_version | regex_escape ~ '"')

- name: Restart the satellite
  ansible.builtin.systemd_service:
    name: linstor-satellite
    state: restarted
  when: linstor_is_satellite and (linstor_moved is changed or not linstor_was_in_step)
  vars:
    linstor_was_in_step: >-
      {{ linstor_controller_version.stdout | default('') is search('"' ~ linstor_cluster_version | regex_escape ~ '"')
         and linstor_known_nodes | selectattr('name', '==', linstor_node_name) | selectattr('connection_status', '==', 'ONLINE') | list != [] }}

- name: Wait for the satellite
  ansible.builtin.import_tasks: online.yaml
  when: linstor_is_satellite and not ansible_check_mode
