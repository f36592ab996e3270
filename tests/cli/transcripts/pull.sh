# shellcheck shell=sh disable=SC2154
export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@git.example GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@git.example
git init --quiet --initial-branch main origin

# play FILE WORD [HOSTS]: commits a playbook that notes that it ran, and for which host.
play() {
    put "origin/$1" <<END
- hosts: ${3:-localhost}
  gather_facts: false
  tasks:
    - shell: echo "$2 {{ inventory_hostname }} {{ extra | default('-') }}" >>$scratch/log
    - shell: echo tagged >>$scratch/log
      tags: [never, more]
END
    git -C origin add .
    git -C origin commit --quiet --message "$2"
}

pull() {
    : >log
    quiet ansible-pull -U "file://$scratch/origin" -d "$scratch/checkout" "$@"
    echo "$* -> exit $?: $(paste -sd '|' log)" | sed "s|$scratch|.|"
}

play other.yml other
pull
play local.yml first
git -C origin tag v1
pull -o
pull --only-if-changed
pull -e extra=1 -t all,more
pull --check
pull other.yml local.yml
pull absent.yml
play local.yml second
pull -o
pull -C v1 -d "$scratch/tagged" --purge
pull -C absent -d "$scratch/absent"
rm -rf absent

put origin/hosts '[web]' localhost elsewhere.example '[web:vars]' extra=grouped
play web.yml web web
# With an inventory, Ansible would search this machine for a Python.
python=-eansible_python_interpreter=/usr/bin/python3
pull --checkout main -i hosts web.yml $python
play every.yml every all
pull -i hosts every.yml -l elsewhere.example $python

echo '# edited' >>checkout/local.yml
pull local.yml
pull --clean local.yml
pull --verify-commit local.yml

mv origin gone
pull local.yml
pull --force local.yml
mv gone origin
pull --purge local.yml
try ls
