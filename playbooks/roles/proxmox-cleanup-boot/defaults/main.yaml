# How many of the newest kernels stay; at least 1. The running one, a pinned one and those that
# `proxmox-boot-tool kernel list` shows always stay too.
pve_keep_newest_kernels: 2

# More releases to keep, such as 6.5.13-6-pve.
pve_keep_kernels: []
