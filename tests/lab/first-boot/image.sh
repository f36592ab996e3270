# shellcheck shell=sh
# Makes a lab host into a cloud image: Debian's cloud-init, with the seed folder as its only source.
mkdir -p /etc/cloud/cloud.cfg.d /var/lib/cloud/seed/nocloud
cat >/etc/cloud/cloud.cfg.d/99_lab.cfg <<'END'
datasource_list: [NoCloud]
# A container's network, name and disks are not its own to set, and the lab has one apt source.
network: {config: disabled}
preserve_hostname: true
growpart: {mode: "off"}
resize_rootfs: false
locale: false
apt: {preserve_sources_list: true}
END
echo 'cloud-init cloud-init/datasources multiselect NoCloud' | debconf-set-selections
/usr/local/lib/lab/install.sh cloud-init >&2
echo "instance-id: $(hostname)" >/var/lib/cloud/seed/nocloud/meta-data
[ -z "$(command -v git nginx converge)" ]
