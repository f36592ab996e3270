#!/bin/sh
# A local repository of tiny packages.
mkdir -p /srv/repo /srv/index /var/lib/pacman /var/cache/pacman/pkg
cd /srv/repo || exit
# NAME VERSION [DEPENDENCY]
package() {
    file=$1-$2-any.pkg.tar
    printf '%s\n' "pkgname = $1" "pkgver = $2" 'arch = any' 'group = t-all' ${3:+"depend = $3"} >.PKGINFO
    tar -cf "$file" .PKGINFO
    rm -rf "/srv/index/$1"-*
    mkdir "/srv/index/$1-$2"
    printf '%%%s%%\n%s\n\n' FILENAME "$file" NAME "$1" VERSION "$2" ARCH any GROUPS t-all CSIZE "$(wc -c <"$file")" \
        ${3:+DEPENDS "$3"} >"/srv/index/$1-$2/desc"
}
package t-app 1.0-1 t-lib
for name in t-lib t-gone t-old t-behind t-file t-idle; do package "$name" 1.0-1; done
package t-old 2.0-1
package t-behind 2.0-1
rm -r /srv/index/t-file-*
(cd /srv/index && tar -czf /srv/repo/test.db -- *)
printf '[options]\nSigLevel = Never\n[test]\nServer = file:///srv/repo\n' >/etc/pacman.conf
pacman -Sy
pacman -U --noconfirm t-gone-1.0-1-any.pkg.tar t-old-1.0-1-any.pkg.tar t-behind-1.0-1-any.pkg.tar
# Ansible fails on a host that has no group, or no package that is a dependency.
pacman -S --noconfirm --asdeps t-idle
