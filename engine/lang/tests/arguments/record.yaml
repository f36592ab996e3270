# Records how Ansible splits every text in cases.yaml, into answers.json.
#
#   ansible-playbook engine/lang/tests/arguments/record.yaml
- name: Record the answers
  hosts: localhost
  gather_facts: false
  vars_files: [cases.yaml]
  tasks:
    - ansible.builtin.tempfile: {suffix: .yaml}
      register: scratch
    - name: Write the cases as tasks, since Ansible splits only text that it read from a playbook
      ansible.builtin.copy:
        dest: "{{ scratch.path }}"
        mode: "0600"
        content: |
          {% for text in words %}
          - set_fact: {{ text | to_json(ensure_ascii=false) }}
            register: words_{{ loop.index0 }}
          {% endfor %}
          {% for text in commands %}
          - shell: {{ text | to_json(ensure_ascii=false) }}
            args: {executable: /bin/true}
            register: commands_{{ loop.index0 }}
          {% endfor %}
    - ansible.builtin.include_tasks: "{{ scratch.path }}"
    - ansible.builtin.copy:
        dest: "{{ playbook_dir }}/answers.json"
        mode: "0644"
        content: |
          {{ {'words': facts, 'commands': lines} | to_nice_json(1, false, ensure_ascii=false) }}
      vars:
        facts: "{{ dict(words | zip(q('vars', *q('varnames', '^words_')) | map(attribute='ansible_facts'))) }}"
        lines: "{{ dict(commands | zip(q('vars', *q('varnames', '^commands_')) | map(attribute='cmd'))) }}"
    - ansible.builtin.file: {path: "{{ scratch.path }}", state: absent}
