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
