- name: Set up DNS
  ansible.builtin.import_tasks: dns.yaml
  when: common_dns_fallback | length > 0

- name: Get apt's lists ready
  ansible.builtin.import_role:
    name: apt-sources
    tasks_from: lists.yaml
  vars:
    apt_wanted: "{{ common_packages + ['chrony'] }}"
    apt_cache_age: "{{ common_apt_cache_age }}"

- name: Install the utility packages
  ansible.builtin.apt:
    name: "{{ common_packages }}"
  when: apt_can_install

- name: Set the time zone
  community.general.timezone:
    name: "{{ common_timezone }}"

- name: Set up NTP
  ansible.builtin.import_tasks: ntp.yaml
  when: apt_can_install or 'chrony' not in apt_missing
