- name: Find the old kernels
  ansible.builtin.import_tasks: plan.yaml

- name: Show what stays and what goes
  ansible.builtin.debug:
    msg:
      keep: "{{ pve_kept_kernels }}"
      keep, since other packages need them: >-
        {{ pve_purge_trials.results | map(attribute='item') | reject('in', pve_harmless_trials) | map('first') | list }}
      purge: "{{ pve_old_kernel_packages }}"

- name: Purge the old kernels
  ansible.builtin.apt:
    name: "{{ pve_old_kernel_packages }}"
    state: absent
    purge: true
  when: pve_old_kernel_packages | length > 0
