# One task each, since a loop would go on waiting for the others after one has failed.
- name: Wait for the quorum
  ansible.builtin.script: check-quorum.sh
  register: pve_check
  until: pve_check.rc == 0
  retries: "{{ pve_recovery_retries }}"
  delay: "{{ pve_poll_interval }}"
  changed_when: false

- name: Wait for the storage and the network to be as before
  ansible.builtin.script: describe.sh --compare {{ pve_state }}/before
  register: pve_check
  until: pve_check.rc == 0
  retries: "{{ pve_recovery_retries }}"
  delay: "{{ pve_poll_interval }}"
  changed_when: false

- name: Wait for Ceph
  ansible.builtin.script: "{{ pve_check_ceph }}"
  register: pve_check
  until: pve_check.rc == 0
  retries: "{{ pve_recovery_retries }}"
  delay: "{{ pve_poll_interval }}"
  changed_when: false

- name: Wait for DRBD to be in step
  ansible.builtin.script: check-drbd.sh
  register: pve_check
  until: pve_check.rc == 0
  retries: "{{ pve_recovery_retries }}"
  delay: "{{ pve_poll_interval }}"
  changed_when: false
