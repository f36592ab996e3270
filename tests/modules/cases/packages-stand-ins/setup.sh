#!/bin/sh
# Stand-ins for apk and snap, which cannot run here. Each package is a file that holds its state.
mkdir -p /srv/apk /srv/snap /etc/apk
echo 1.0-r0 | tee /srv/apk/t-old /srv/apk/t-gone >/srv/apk/t-lib
printf 't-old\nt-gone\n' >/etc/apk/world
echo '1 latest/stable -' | tee /srv/snap/t-gone /srv/snap/t-edge >/srv/snap/t-off

cat >/usr/local/bin/apk <<'END'
#!/bin/sh
cd /srv/apk || exit
verb='' names='' act=true upgrade=false cached=true
for word do
    case $word in
        --simulate) act=false ;;
        --no-cache) cached=false ;;
        --upgrade) upgrade=true ;;
        -*) ;;
        *) if [ "$verb" ]; then names="$names $word"; else verb=$word; fi ;;
    esac
done
[ "$names" ] || names=$(ls)
[ "$verb" != update ] || rm -f /run/apk-lacks-index
# A simulation fetches no index, unless it is to use no cache.
if [ -e /run/apk-lacks-index ] && ! $act && $cached && [ "$verb" != del ]; then
    for name in $names; do [ -e "$name" ] || { echo 'ERROR: unable to select packages' >&2; exit 1; }; done
    names=''
fi
case "$verb$names " in del*' t-never '*) echo 'ERROR: No such package: t-never' >&2; exit 1 ;; esac
for name in $names; do
    old=$(cat "$name" 2>/dev/null)
    case $verb:$name:$old in
        info:*:) exit 1 ;;
        info:*) echo "$name-$old" ;;
        version:*:1.0-r0) echo "$name-$old < 2.0-r0" ;;
        version:*:2.0-r0) echo "$name-$old = 2.0-r0" ;;
        add:t-nope:) echo 'ERROR: unable to select packages' >&2; exit 1 ;;
        add:*:) echo "(1/1) Installing $name (2.0-r0)"; ! $act || echo 2.0-r0 >"$name" ;;
        add:*:1.0-r0) ! $upgrade || { echo "(1/1) Upgrading $name ($old -> 2.0-r0)"; ! $act || echo 2.0-r0 >"$name"; } ;;
        upgrade:*:1.0-r0) echo "(1/1) Upgrading $name ($old -> 2.0-r0)"; ! $act || echo 2.0-r0 >"$name" ;;
        del:*:?*) echo "(1/1) Purging $name ($old)"; ! $act || { rm "$name"; sed -i "/^$name\$/d" /etc/apk/world; } ;;
    esac
    [ "$verb:$act" != add:true ] || grep -qx "$name" /etc/apk/world || echo "$name" >>/etc/apk/world
done
case $verb in add | del | upgrade) echo 'OK: 1 MiB in 3 packages' ;; esac
END

cat >/usr/local/bin/snap <<'END'
#!/bin/sh
cd /srv/snap || exit
verb=$1 names='' settings='' channel=stable notes=-
shift
while [ $# -gt 0 ]; do
    case $1 in
        --channel) channel=$2; shift ;;
        --classic) notes=classic ;;
        -*) ;;
        *=*) settings="$settings $1" ;;
        *) names="$names $1" ;;
    esac
    shift
done
case $verb in
    version) printf 'snap 2.60\nsnapd 2.60\n' ;;
    list) echo 'Name Version Rev Tracking Publisher Notes'; [ "$names" ] || names=$(ls) ;;
esac
for name in $names; do
    case $verb in
        info) echo "name: $name" ;;
        list) read -r revision tracking notes <"$name" && echo "$name 1.0 $revision $tracking lab $notes" ;;
        install | refresh) echo "1 latest/$channel $notes" >"$name"; echo "$name installed" ;;
        remove) rm "$name" ;;
        disable) sed -i 's/-$/disabled/' "$name" ;;
        get) cat ".$name" 2>/dev/null || echo '{}' ;;
        set) echo "$settings" | sed 's/ \([^=]*\)=\(.*\)/{"\1": "\2"}/' >".$name" ;;
    esac || exit
done
END
chmod 755 /usr/local/bin/apk /usr/local/bin/snap
