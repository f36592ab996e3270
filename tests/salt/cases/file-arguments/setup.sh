#!/bin/sh
mkdir -p deep/a/b/c kids/a into
touch deep/f deep/a/f deep/a/b/f kids/f linked
printf 'a\nb\nc\nb\n' >before
cp before after
cp before unmatched
printf '# start\nold\n# end\n' >newline
cp newline no-newline
cp newline templated
printf 'path = x\n' >backslash
printf 'a\n' >header
printf 'a=1\nb=2\nb=3\n' >prune
printf 'caf\351 = 1\n' >latin
printf 'a\n' >lined
echo old >in-the-way
echo source >source
