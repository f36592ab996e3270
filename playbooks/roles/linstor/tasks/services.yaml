- name: Make the client's folder
  ansible.builtin.file:
    path: /etc/linstor
    state: directory
    mode: "0755"

- name: Tell the client where the controller is
  community.general.ini_file:
    path: /etc/linstor/linstor-client.conf
    section: global
    option: controllers
    value: "{{ linstor_controllers }}"
    mode: "0644"

- name: Keep the satellite running
  ansible.builtin.systemd_service:
    name: linstor-satellite
    state: started
    enabled: true
  register: linstor_satellite_service
  when: linstor_is_satellite

- name: Keep the controller running on one host only
  ansible.builtin.systemd_service:
    name: linstor-controller
    state: "{{ 'started' if linstor_runs_controller else omit }}"
    enabled: "{{ linstor_runs_controller }}"
  register: linstor_controller_service
  when: linstor_has_controller and linstor_manage_controller | bool
