- hosts: all
  gather_facts: false
  vars_prompt: [{name: colour, default: red, private: false}]
  handlers: [{name: Answer, debug: {}}]
  tasks:
    - {name: Words, words: one two size=2, register: plain}
    - {name: A template, words: "{{ [1] }} size=2", register: templated}
    - {name: A condition, holds: {that: colour == 'red'}, register: written}
    - {name: Output, command: echo 1 == 1, register: said, changed_when: false, check_mode: false}
    - {name: A host's condition, holds: {that: "{{ said.stdout }}"}, ignore_errors: true}
    - name: A redirected action
      own.tools.old:
      module_defaults: {own.tools.front: {of: action}, own.tools.back: {of: module}}
      register: redirected
    - {name: Facts, gather_facts: {parallel: false}, vars: {ansible_facts_modules: [first, second]}, check_mode: false}
    - {name: More, include_tasks: more.yml}
    - {name: A job, command: sleep 7, async: 60, poll: 5, when: not ansible_check_mode, changed_when: false}
    - {name: A failing job, command: "false", async: 60, poll: 5, when: not ansible_check_mode, ignore_errors: true}
    - name: Keep what was learnt
      copy:
        dest: "{{ out }}/results"
        content: |
          {{ [plain.given, templated.given, written.holds, redirected.given, ansible_facts.shared] | to_json(sort_keys=true) }}
          {{ query('config', 'remote_tmp', plugin_type='shell', plugin_name='sh') }} {{ query('config', 'DOCSITE_ROOT_URL') }}
      vars: {ansible_remote_tmp: /tmp/elsewhere}
      delegate_to: localhost
      check_mode: false
