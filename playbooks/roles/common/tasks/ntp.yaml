# Proxmox comes with chrony. Elsewhere, installing it removes systemd-timesyncd.
- name: Install chrony
  ansible.builtin.apt:
    name: chrony
  register: common_chrony_package

- name: Name the time servers
  ansible.builtin.template:
    src: common.sources.j2
    dest: /etc/chrony/sources.d/common.sources
    owner: root
    group: root
    mode: "0644"
  notify: Restart chrony

- name: Keep chrony off the clock
  when: not common_ntp_sets_clock | bool
  block:
    - name: Make room for changes to chrony's unit
      ansible.builtin.file:
        path: /etc/systemd/system/chrony.service.d
        state: directory
        mode: "0755"

    - name: Let chrony only watch the clock
      ansible.builtin.copy:
        src: watch-only.conf
        dest: /etc/systemd/system/chrony.service.d/watch-only.conf
        mode: "0644"
      notify: Restart chrony

- name: Let chrony set the clock
  ansible.builtin.file:
    path: /etc/systemd/system/chrony.service.d/watch-only.conf
    state: absent
  when: common_ntp_sets_clock | bool
  notify: Restart chrony

- name: Keep chrony running
  ansible.builtin.systemd_service:
    name: chrony
    state: started
    enabled: true
  # A dry run has not really installed the unit.
  when: not (ansible_check_mode and common_chrony_package is changed)
