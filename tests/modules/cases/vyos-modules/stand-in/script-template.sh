# shellcheck shell=bash
# What a script gets on VyOS. As there, the commands are aliases, even `set` and `exit`, and most exit with 0 whatever happens.
shopt -s expand_aliases
# Sourcing it opens the session, which `configure` cannot rename.
export SESSION=${SESSION:-/config/sessions/$$}
cli-shell-api setupSession || { echo 'Failed to set up config session'; builtin exit 1; }
alias configure='cli-shell-api setupSession'
alias exit='cli-shell-api teardownSession'
for word in set delete compare commit discard save run; do
    # shellcheck disable=SC2139
    alias $word="cli-shell-api $word"
done
