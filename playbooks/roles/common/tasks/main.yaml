- name: Set up DNS
  ansible.builtin.import_tasks: dns.yaml
  when: common_dns_fallback | length > 0

- name: Install the utility packages
  ansible.builtin.apt:
    name: "{{ common_packages }}"
    update_cache: true
    cache_valid_time: "{{ common_apt_cache_age }}"

- name: Set the time zone
  community.general.timezone:
    name: "{{ common_timezone }}"

- name: Set up NTP
  ansible.builtin.import_tasks: ntp.yaml
