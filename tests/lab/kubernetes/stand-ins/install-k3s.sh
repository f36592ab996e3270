#!/bin/sh
# Stands in for k3s's install script, by its documented variables.
set -eu
command=${INSTALL_K3S_EXEC:-server}
unit=k3s
[ "$command" = server ] || unit=k3s-agent
sed "s/@VERSION@/${INSTALL_K3S_VERSION:-v1.34.1+k3s1}/" /srv/kubernetes/stand-ins/k3s.sh >/usr/local/bin/k3s.new
chmod 755 /usr/local/bin/k3s.new
mv /usr/local/bin/k3s.new /usr/local/bin/k3s
command -v kubectl >/dev/null || ln -sf /srv/programs/kubectl /usr/local/bin/kubectl
cat >"/etc/systemd/system/$unit.service" <<END
[Service]
Type=notify
NotifyAccess=all
ExecStart=/usr/local/bin/k3s $command
[Install]
WantedBy=multi-user.target
END
systemctl enable "$unit"
[ "${INSTALL_K3S_SKIP_START:-}" = true ] || systemctl restart "$unit"
