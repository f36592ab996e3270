files:
  /etc/modprobe.d: {kind: Directory}
tasks:
  - kernel_blacklist: {name: nouveau}
  - again
  - kernel_blacklist: {name: nouveau, state: absent}
