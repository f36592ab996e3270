# Only reads. Sets linstor_installed ("" for none), linstor_offered (newest first) and linstor_candidate, which apt would
# choose. These are LINSTOR's own versions, without the package's revision.
- name: Ask apt for LINSTOR's versions
  ansible.builtin.command: apt-cache policy linstor-common
  environment:
    LC_ALL: C
  register: linstor_policy
  changed_when: false
  check_mode: false

- name: Note LINSTOR's versions
  ansible.builtin.set_fact:
    linstor_installed: "{{ linstor_policy.stdout | regex_findall('Installed: ([0-9][^-]*)-') | join }}"
    linstor_candidate: "{{ linstor_policy.stdout | regex_findall('Candidate: ([0-9][^-]*)-') | join }}"
    linstor_offered: "{{ linstor_policy.stdout | regex_findall('(?m)^ (?:[*]{3}|   ) ([0-9][^- ]*)-[^ ]* -?[0-9]+') | unique }}"
