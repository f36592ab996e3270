# shellcheck shell=sh
# What ansible-playbook prints instead of running.
put hosts '[web]' w1 '[db]' d1
put roles/app/tasks/main.yml '- {name: Install, debug: , tags: [b, a]}' '- debug:'
put steps.yml '- {name: Imported, debug: }'
put site.yml <<'END'
- name: Web
  hosts: web
  tags: outer
  pre_tasks: [{name: First, debug: }]
  roles: [app]
  tasks:
    - {import_tasks: steps.yml, tags: imported}
    - include_tasks: steps.yml
    - block: [{name: "In {{ block }}", debug: }]
      rescue: [{name: Rescue, debug: }]
    - {name: Rare, debug: , tags: never}
  handlers: [{name: Handler, debug: }]
- hosts: [db, absent]
END
try ansible-playbook -i hosts site.yml --syntax-check
try ansible-playbook -i hosts site.yml --list-tasks
try ansible-playbook -i hosts site.yml --list-tasks -t a,imported --skip-tags b
try ansible-playbook -i hosts site.yml --list-tags
try ansible-playbook -i hosts site.yml --list-hosts --limit w1
try ansible-playbook -i hosts --no-such-flag site.yml
