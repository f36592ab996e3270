# Utility packages to install. Taking one off the list does not remove it.
common_packages:
  - curl
  - htop
  - jq
  - rsync
  - tmux

# Before a package is installed, apt's lists are fetched if there are none or they are older than this many seconds.
common_apt_cache_age: 86400

# A name from /usr/share/zoneinfo.
common_timezone: Etc/UTC

# The time servers that chrony prefers. Those in the host's own chrony.conf remain, as a fallback.
common_ntp_servers:
  - 0.debian.pool.ntp.org
  - 1.debian.pool.ntp.org
  - 2.debian.pool.ntp.org

# Whether chrony adjusts the clock. A container has its host's clock, so there chrony only watches it.
common_ntp_sets_clock: >-
  {{ ansible_facts['virtualization_role'] != 'guest'
     or ansible_facts['virtualization_type'] not in ['container', 'containerd', 'docker', 'lxc', 'podman'] }}

# A name server to add after the host's own in /etc/resolv.conf, or "" for none. The resolver reads
# only the first three, and a server added by an earlier run stays until you remove it.
common_dns_fallback: 9.9.9.9
