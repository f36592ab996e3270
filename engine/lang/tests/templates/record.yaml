# Records what Ansible makes of every case in cases/, into answers/.
#
#   ansible-playbook engine/lang/tests/templates/record.yaml [-e only=NAME,NAME]
#
# A case file holds variables and any of these sections. Each is tagged `!unsafe`, and is a list
# or a block with one case a line:
#
#   templates     strings as they stand in a task
#   conditions    `when` entries
#   expressions   bare expressions, as `debug` takes in `var`
#   files         texts for the `template` module; `includes` maps names to the texts they include
#
# An answer is Python's repr of a list that holds the result (an empty one for `omit`), or `failed`.
- name: Make a host of each case file, to keep their variables apart
  hosts: localhost
  gather_facts: false
  tasks:
    - ansible.builtin.add_host:
        name: "{{ item }}"
        groups: case_files
        ansible_connection: local
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
      loop: "{{ only.split(',') if only is defined else found }}"
      vars:
        found: "{{ query('fileglob', 'cases/*.yaml') | map('basename') | map('splitext') | map('first') }}"

- name: Record the answers
  hosts: case_files
  gather_facts: false
  vars:
    record_sections: [templates, conditions, expressions, files]
    record_cases: >-
      {%- set found = {} -%}
      {%- for section in record_sections -%}
      {%-   set cases = lookup('vars', section, default=[]) -%}
      {%-   set _ = found.update({section: cases.splitlines() if cases is string else cases}) -%}
      {%- endfor -%}
      {{ found }}
    record_texts: >-
      {{ dict(range(record_cases.files | length) | zip(record_cases.files)) | combine(includes | default({})) }}
  tasks:
    - ansible.builtin.include_vars: cases/{{ inventory_hostname }}.yaml
    - ansible.builtin.tempfile: {state: directory}
      register: record_folder
    - name: Write the template files
      ansible.builtin.shell:
        chdir: "{{ record_folder.path }}"
        cmd: |
          {% for name, text in record_texts.items() %}
          printf %s {{ text | quote }} >{{ name | quote }}
          {% endfor %}
          true
    - name: Write the cases as tasks, since Ansible evaluates only text that it read from a playbook
      ansible.builtin.template: {src: tasks.j2, dest: "{{ record_folder.path }}/tasks.yaml", mode: "0600"}
    - ansible.builtin.include_tasks: "{{ record_folder.path }}/tasks.yaml"
    - ansible.builtin.template: {src: answers.j2, dest: "{{ playbook_dir }}/answers/{{ inventory_hostname }}.json", mode: "0644"}
    - ansible.builtin.file: {path: "{{ record_folder.path }}", state: absent}
