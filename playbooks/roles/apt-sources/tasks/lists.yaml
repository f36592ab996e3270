# Gets apt's lists ready for installing apt_wanted. Lists older than apt_cache_age seconds are fetched again.
# Sets apt_missing, and apt_can_install, which is false in a dry run that lacks the lists to go by.

# A template's lists are often emptied, and `cache_valid_time` takes the time of that for an update.
- name: See which packages are missing, and whether apt has lists
  ansible.builtin.shell: |
    for package in {{ apt_wanted | map('quote') | join(' ') }}; do
        [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || echo "missing $package"
    done
    set -- /var/lib/apt/lists/*Packages*
    [ -e "$1" ] || echo no-lists
  register: apt_state
  changed_when: false
  check_mode: false

- name: Note what is missing
  ansible.builtin.set_fact:
    apt_missing: "{{ apt_state.stdout | regex_findall('(?m)^missing (.+)') }}"
    apt_can_install: "{{ not (ansible_check_mode and apt_needs_lists and 'missing' in apt_state.stdout) }}"

- name: Fetch the package lists
  ansible.builtin.apt:
    update_cache: true
    cache_valid_time: "{{ 0 if apt_needs_lists else apt_cache_age }}"
  when: apt_missing | length > 0 and not ansible_check_mode

- name: Say what a real run installs
  ansible.builtin.debug:
    msg: "{{ apt_missing }}"
  changed_when: true
  when: not apt_can_install
