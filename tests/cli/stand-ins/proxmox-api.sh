#!/bin/sh
# Writes the answers of a small Proxmox VE cluster's API into a folder: proxmox-api.sh FOLDER
# They follow Proxmox's API reference, and do not come from a real cluster.
set -eu
api=$1/api2/json

# answer PATH DATA
answer() {
    mkdir -p "$api/$1"
    printf '{"data": %s}\n' "$2" >"$api/$1/index"
}

answer nodes '[{"node": "pve1", "id": "node/pve1", "type": "node", "status": "online", "maxcpu": 8},
  {"node": "pve2", "id": "node/pve2", "type": "node", "status": "online", "maxcpu": 4},
  {"node": "pve3", "id": "node/pve3", "type": "node", "status": "offline"}]'
answer nodes/pve1/network '[{"iface": "eno1", "type": "eth", "method": "manual", "active": 1},
  {"iface": "vmbr1", "type": "bridge", "address": "198.51.100.1", "active": 1},
  {"iface": "vmbr0", "type": "bridge", "address": "192.0.2.1", "gateway": "192.0.2.254", "active": 1}]'
answer nodes/pve2/network '[{"iface": "vmbr2", "type": "bridge", "address": "203.0.113.2", "gateway": "203.0.113.254"},
  {"iface": "vmbr0", "type": "bridge", "address": "192.0.2.2", "active": 1}]'

answer nodes/pve1/qemu '[{"vmid": 100, "name": "web1.example", "status": "running", "tags": "prod;web", "cpus": 2, "uptime": 90},
  {"vmid": 101, "name": "held.example", "status": "running", "cpus": 1},
  {"vmid": 9000, "name": "debian", "status": "stopped", "template": 1}]'
answer nodes/pve1/qemu/100/status/current '{"vmid": 100, "status": "running", "qmpstatus": "running", "ha": {"managed": 0}}'
answer nodes/pve1/qemu/100/config '{"name": "web1.example", "agent": "1", "cores": 2, "memory": "2048", "tags": "prod;web",
  "boot": "order=scsi0;net0", "cpu": "host,flags=+aes", "description": "a=b, {{ 1 + 1 }}\n", "digest": "5f0c",
  "ide2": "local-lvm:vm-100-cloudinit,media=cdrom", "ipconfig0": "ip=192.0.2.10/24,gw=192.0.2.254",
  "net0": "virtio=BC:24:11:00:00:01,bridge=vmbr0,firewall=1", "ostype": "l26", "scsihw": "virtio-scsi-pci",
  "scsi0": "local-lvm:vm-100-disk-0,discard=on,size=32G", "efidisk0": "local-lvm:vm-100-disk-1,size=4M",
  "sata0": "none", "virtio1": "local-lvm:vm-100-disk-2,size=1G", "unused0": "local-lvm:vm-100-disk-3",
  "smbios1": "uuid=0a1b,serial=YQ==", "startup": "order=1", "sshkeys": "ssh-ed25519%20AAAA%20a%40b"}'
answer nodes/pve1/qemu/100/snapshot '[{"name": "before", "snaptime": 1}, {"name": "current", "parent": "before"}]'
answer nodes/pve1/qemu/100/agent/network-get-interfaces '{"result": [
  {"name": "lo", "hardware-address": "00:00:00:00:00:00", "ip-addresses": [{"ip-address": "127.0.0.1", "ip-address-type": "ipv4", "prefix": 8}]},
  {"name": "eth0", "hardware-address": "bc:24:11:00:00:01", "ip-addresses": [
    {"ip-address": "192.0.2.10", "ip-address-type": "ipv4", "prefix": 24}, {"ip-address": "fe80::1", "ip-address-type": "ipv6", "prefix": 64}]},
  {"name": "tun0"}]}'
answer nodes/pve1/qemu/101/status/current '{"vmid": 101, "status": "running", "qmpstatus": "paused"}'
answer nodes/pve1/qemu/101/config '{"name": "held.example", "agent": "enabled=1,fstrim_cloned_disks=1", "tags": " ", "description": "a=b"}'
answer nodes/pve1/qemu/101/snapshot '[{"name": "current"}]'
answer nodes/pve1/qemu/101/agent/network-get-interfaces '{"result": {"error": {"class": "CommandDisabled", "desc": "disabled"}}}'
answer nodes/pve1/qemu/9000/status/current '{"vmid": 9000, "status": "stopped", "qmpstatus": "stopped"}'
answer nodes/pve1/qemu/9000/config '{"name": "debian", "template": 1, "agent": "0"}'
answer nodes/pve1/qemu/9000/snapshot '[{"name": "current"}]'
answer nodes/pve1/lxc '[]'

answer nodes/pve2/qemu '[{"vmid": 102, "name": "db1.example", "status": "stopped", "tags": "db"}]'
answer nodes/pve2/qemu/102/status/current '{"vmid": 102, "status": "stopped", "qmpstatus": "stopped"}'
answer nodes/pve2/qemu/102/config '{"name": "db1.example", "agent": "1,type=virtio", "tags": "db"}'
answer nodes/pve2/qemu/102/snapshot '[{"name": "current"}]'
answer nodes/pve2/lxc '[{"vmid": 200, "name": "dns.example", "type": "lxc", "status": "running", "tags": "prod"},
  {"vmid": 201, "name": "old.example", "type": "lxc", "status": "stopped"}]'
answer nodes/pve2/lxc/200/status/current '{"vmid": 200, "status": "running"}'
answer nodes/pve2/lxc/200/config '{"hostname": "dns.example", "arch": "amd64", "tags": "prod", "features": "nesting=1",
  "rootfs": "local-lvm:vm-200-disk-0,size=8G", "mp0": "/srv,mp=/srv", "unprivileged": 1,
  "net0": "name=eth0,bridge=vmbr0,hwaddr=BC:24:11:00:00:02,ip=192.0.2.20/24,type=veth",
  "lxc": [["lxc.apparmor.profile", "unconfined"], ["lxc.cap.drop", ""]]}'
answer nodes/pve2/lxc/200/snapshot '[{"name": "current"}]'
answer nodes/pve2/lxc/200/interfaces '[{"name": "lo", "hwaddr": "00:00:00:00:00:00", "inet": "127.0.0.1/8"},
  {"name": "eth0", "hwaddr": "bc:24:11:00:00:02", "inet": "192.0.2.20/24", "inet6": "fe80::2/64",
   "ip-addresses": [{"ip-address": "192.0.2.20", "ip-address-type": "inet", "prefix": 24}]}]'
answer nodes/pve2/lxc/201/status/current '{"vmid": 201, "status": "stopped"}'
answer nodes/pve2/lxc/201/config '{"hostname": "old.example"}'
answer nodes/pve2/lxc/201/snapshot '[{"name": "current"}]'

answer pools '[{"poolid": "Shop-Front", "comment": "the shop"}, {"poolid": "spare"}]'
answer pools/Shop-Front '{"members": [{"type": "qemu", "vmid": 100, "name": "web1.example", "node": "pve1", "template": 0},
  {"type": "lxc", "vmid": 200, "name": "dns.example", "node": "pve2", "template": 0},
  {"type": "qemu", "vmid": 9000, "name": "debian", "node": "pve1", "template": 1},
  {"type": "storage", "storage": "local", "node": "pve1"}]}'
answer pools/spare '{"members": []}'
