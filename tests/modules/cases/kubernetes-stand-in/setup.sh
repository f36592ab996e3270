# shellcheck shell=sh
# A stand-in for `helm repo`, in which each repository is a file. Slow tests have the real Helm and a cluster.
mkdir /srv/repositories
echo http://a.test/old >/srv/repositories/old
cat >/usr/local/bin/helm <<'END'
#!/bin/sh
cd /srv/repositories || exit
for word do
    shift
    case $word in -*) ;; *) set -- "$@" "$word" ;; esac
done
case "$1 $2" in
    version*) echo 'version.BuildInfo{Version:"v4.2.0", GitCommit:"", GitTreeState:"clean"}' ;;
    'repo list') printf '[%s]\n' "$(grep -rH '' . | sed 's|\./\([^:]*\):\(.*\)|{"name":"\1","url":"\2"}|' | paste -sd ,)" ;;
    'repo add') echo "$4" >"$3" && echo "\"$3\" has been added to your repositories" ;;
    'repo remove' | 'repo rm') rm "$3" && echo "\"$3\" has been removed from your repositories" ;;
    *) exit 1 ;;
esac
END
chmod 755 /usr/local/bin/helm
