# Roles by relative path, in subfolders, and with keywords from old requirement entries.
- hosts: localhost
  gather_facts: false
  roles:
    - group/inner
    - {role: ./other/place, become: false}
    - role: "{{ playbook_dir }}/other/place"
      word: absolute
