# shellcheck shell=sh
# Makes the current folder the tree that each sequence starts from, for the account $1.
# $2 is a name, which need not be UTF-8. Any file may come to be run, and must then do no harm.
# No link leads to a folder outside it, wherever that link is moved.
set -eu
chmod -R u+rwX .
find . -mindepth 1 -delete
latin=$2
mkdir folder folder/inner empty locked unlisted unentered read-only shared public "$latin folder" journal journal/1 journal/2
for name in file folder/file folder/inner/file locked/file unlisted/file unentered/file read-only/file \
    secret set-id foreign shared/foreign "$latin" "$latin folder/$latin" - -n 'a b' "it's \$(id) *" 'back\slash' 'two
lines' 'ends
' journal/1/log; do
    printf 'exit 5\n%s\n' "$name" >"./$name"
done
printf '#!/bin/sh\necho program "$@"\n' >program
echo 'echo bare "$@"' >bare
: >blank
ln file twin
mkfifo pipe
ln -s file link
ln -s link chain
ln -s "$PWD/folder" to-folder
ln -s ../file folder/up
ln -s . folder/self
ln -s absent dangling
ln -s absent/below far-dangling
ln -s loop loop
ln -s locked/file to-locked
ln -s "$latin" to-latin
find . -mindepth 1 -exec touch -h -d @1000.5 {} +
chown -hR "$1:" .
[ "$(id -u)" != 0 ] || chown 4321:4321 foreign public shared shared/foreign
if command -v setfattr && command -v setfacl; then
    setfattr -n user.origin -v 'by hand' file folder/file
    setfacl -m u:daemon:rw,g:adm:r file foreign
fi >/dev/null
chmod 755 program bare
chmod 6755 set-id
chmod 3777 shared
chmod 1777 public
chmod 0 locked secret
chmod 311 unlisted
chmod 644 unentered
chmod 555 read-only
