#!/bin/sh
# Runs inside an image that is being built: installs packages without starting their services.
set -eu

printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
chmod 755 /usr/sbin/policy-rc.d
DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet "$@"
rm -f /usr/sbin/policy-rc.d /var/cache/apt/archives/*.deb
# Saves the first apt command on every host from indexing the package lists again.
apt-cache gencaches
