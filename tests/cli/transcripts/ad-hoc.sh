# shellcheck shell=sh
# What the ansible command prints.
put hosts 'one ansible_connection=local ansible_python_interpreter="{{ ansible_playbook_python }}" port=80'
try ansible all -i hosts -m ping
try ansible all -i hosts -a 'echo {{ port }}'
try ansible all -i hosts -m shell -a 'echo a; echo b' -o
try ansible all -i hosts -m debug -a var=port
try ansible all -i hosts -m debug -a '{"msg": [1]}' -e port=1
try ansible all -i hosts -a 'echo skipped' --check
try quiet ansible all -i hosts -a false
try ansible '{{ who }}' -i hosts -m '{{ what }}' -a 'msg={{ port }}' -e 'who=one what=debug'
put skip.yml '- {hosts: all, gather_facts: false, tasks: [{debug: {}, when: false}]}'
try sh -c 'ansible-playbook -i hosts skip.yml -e ansible_display_skipped_hosts=false | grep -c skipping:'
try sh -c 'ansible-playbook -i hosts skip.yml -vv | grep "plays in"'
put twice.yml '- {hosts: all, hosts: all, gather_facts: false, tasks: [{meta: noop, colour: red}]}'
try sh -c 'ansible-playbook -i hosts twice.yml 2>&1 | grep -o -e "^.ERROR.:" -e "^.WARNING.: Found duplicate mapping key .hosts."'
