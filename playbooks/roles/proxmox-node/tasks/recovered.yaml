# One task each, since a loop would go on waiting for the others after one has failed.
- name: Wait for the quorum
  ansible.builtin.script: "{{ pve_guard }} quorum"
  register: pve_check
  until: pve_check.rc == 0
  retries: "{{ pve_recovery_retries }}"
  delay: "{{ pve_poll_interval }}"
  changed_when: false

- name: Wait for Ceph
  ansible.builtin.script: "{{ pve_guard }} ceph"
  register: pve_check
  until: pve_check.rc == 0
  retries: "{{ pve_recovery_retries }}"
  delay: "{{ pve_poll_interval }}"
  changed_when: false

- name: Wait for LINSTOR to be online and DRBD in step
  ansible.builtin.script: "{{ pve_guard }} drbd"
  register: pve_check
  until: pve_check.rc == 0
  retries: "{{ pve_recovery_retries }}"
  delay: "{{ pve_poll_interval }}"
  changed_when: false

- name: Wait for the storage and the network to be as before
  ansible.builtin.script: "{{ pve_guard }} restored"
  register: pve_check
  until: pve_check.rc == 0
  retries: "{{ pve_recovery_retries }}"
  delay: "{{ pve_poll_interval }}"
  changed_when: false
