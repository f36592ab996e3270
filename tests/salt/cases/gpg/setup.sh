#!/bin/sh
keys=../case/etc/gpgkeys
mkdir -m 700 $keys
gpg --homedir $keys --quiet --batch --passphrase '' --quick-generate-key salt future-default default never
encrypt() { gpg --homedir $keys --quiet --armor --encrypt --recipient salt; }
{
    echo '#!jinja|yaml|gpg'
    echo 'word: |' && printf 'open sesame' | encrypt | sed 's/^/  /'
    echo 'nested:' && echo '- lines: |' && printf 'one\ntwo\n' | encrypt | sed 's/^/    /'
    printf "within: 'a-%s-b'\n" "$(printf middle | encrypt | awk '{printf "%s%s", end, $0; end = "\\n"}')"
    echo 'plain: {{ 1 + 1 }}'
} >../case/pillar/secret.sls
echo "gpg_keydir: $(cd $keys && pwd)" >>../case/etc/minion
{ echo 'raw: |' && printf '\377\376\000abc' | encrypt | sed 's/^/  /'; } >>../case/pillar/secret.sls
