# shellcheck shell=sh
# dpkg forgets Debian's packages, which would fill a recording, and gets the tiny ones of a module case.
dpkg-query --show --showformat 'Package: dpkg\nStatus: ${Status}\nArchitecture: ${Architecture}\nVersion: ${Version}\nMaintainer: Lab\nDescription: dpkg\n' dpkg >/tmp/status
mv /tmp/status /var/lib/dpkg/status
rm /var/lib/apt/extended_states /var/lib/dpkg/triggers/File
sh -e /lab/setup.sh
dpkg --configure t-half
