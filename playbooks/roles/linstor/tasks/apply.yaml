# Runs the commands that the template `linstor_plan` prints. A dry run lists them, as a change.
- name: Work out what is missing, by {{ linstor_plan }}
  ansible.builtin.set_fact:
    linstor_steps: "{{ lookup('ansible.builtin.template', linstor_plan) | default('', true) | regex_findall('[^\\s].*') }}"

- name: List the commands that a real run gives
  ansible.builtin.debug:
    msg: "{{ linstor_steps }}"
  changed_when: true
  when: ansible_check_mode and linstor_steps | length > 0

# In one shell, so that the first failure stops the rest.
- name: Give the commands
  ansible.builtin.shell: "{{ linstor_steps | join(' && ') }}"
  when: not ansible_check_mode and linstor_steps | length > 0
