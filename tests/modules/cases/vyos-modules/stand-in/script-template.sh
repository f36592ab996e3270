# shellcheck shell=bash
# What a script gets on VyOS. As there, the commands are aliases, even `set` and `exit`, and most exit with 0 whatever happens.
shopt -s expand_aliases
alias configure='export SESSION=/config/sessions/$PPID; cli-shell-api setupSession'
alias exit='cli-shell-api teardownSession'
for word in set delete compare commit discard save run; do
    # shellcheck disable=SC2139
    alias $word="cli-shell-api $word"
done
