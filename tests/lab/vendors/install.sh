#!/bin/bash
# Runs inside an image that is being built: adds the vendors' repositories, and Proxmox 8 as it is after a long life.
set -euo pipefail

./repositories.sh

sources=$(mktemp --directory)
chmod 755 "$sources"
mkdir "$sources/lists"
printf 'deb [trusted=yes] file:/srv/vendor/%s\n' 'debian.org bookworm main' 'proxmox bookworm pve-no-subscription' >"$sources/list"
apt=(apt-get --yes --quiet -o "Dir::Etc::SourceList=$sources/list" -o "Dir::State::Lists=$sources/lists" -o "Dir::Cache=$sources")
"${apt[@]}" update
"${apt[@]}" install stand-in-release proxmox-ve pve-manager=8.4.1 proxmox-kernel-6.{2,5} \
    proxmox-kernel-{6.5.11-8,6.8.4-2,6.8.8-1,6.8.12-4,6.8.12-9}-pve-signed proxmox-headers-6.5.11-8-pve
rm -r "$sources"
