# The exit code for each kind of mistake in a playbook.
- import_playbook: "{{ file }}"
