# shellcheck shell=sh
put pw ' one '
put new two
put script '#!/bin/sh' 'echo one'
# shellcheck disable=SC2016
put keys-client '#!/bin/sh' '[ "$1 $2" = "--vault-id prod" ] && echo two'
# shellcheck disable=SC2016
put editor '#!/bin/sh' 'stat -c %a "$1" >mode-in-editor; echo edited >>"$1"'
chmod +x script keys-client editor
export EDITOR=./editor
sealed() { "$@" | sed -E 's/[0-9a-f]{4,}/HEX/'; }
header() { head -qn1 "$@"; }
put a 'a: 1'
put b 'b: 2'
chmod 640 b
ln -s b link
try ansible-vault encrypt --vault-password-file pw a link
try header a b
try stat -c '%n %F' a b link
try ansible-vault encrypt --vault-password-file pw a
try ansible-vault view --vault-password-file script a b
try ansible-vault view --vault-password-file new a
try ansible-vault view --vault-password-file absent a
try ansible-vault rekey --vault-password-file pw --new-vault-id prod@new a
try header a
try env ANSIBLE_VAULT_ID_MATCH=1 ansible-vault view --vault-id other@new a
try env ANSIBLE_VAULT_ID_MATCH=1 ansible-vault view --vault-id prod@new a
try ansible-vault decrypt --vault-id prod@keys-client --output - a
try ansible-vault edit --vault-id pw --vault-id prod@new a
try header a mode-in-editor
try ansible-vault decrypt --vault-id new --output plain a
try cat plain
try stat -c %a plain
try ansible-vault decrypt --vault-id new plain
try ansible-vault decrypt --vault-id pw --output x a b
try ansible-vault encrypt --vault-id x@pw --vault-id y@new plain
try ansible-vault encrypt --vault-id x@pw --vault-id y@new --encrypt-vault-id z plain
try ansible-vault encrypt --vault-id x@pw --vault-id y@new --encrypt-vault-id y plain
try header plain
try ansible-vault create --vault-id pw --skip-tty-check made
try ansible-vault view --vault-id pw made
try ansible-vault create --vault-id pw --skip-tty-check made
try sealed ansible-vault encrypt_string --vault-id dev@pw first second --name key
echo
printf 'piped\n' | try sealed ansible-vault encrypt_string --vault-id pw --stdin-name key
echo
printf 'piped' | ansible-vault encrypt --vault-id pw | try ansible-vault decrypt --vault-id pw
echo
ansible-vault encrypt_string --vault-id pw 'a value' --name key >vars.yml
try ansible localhost --vault-id pw -e @vars.yml -m copy -a 'content="{{ key }}\n" dest=./opened' >/dev/null
try cat opened
try env ANSIBLE_VAULT_PASSWORD_FILE=pw ansible-vault decrypt b
try cat b
