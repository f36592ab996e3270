lab:
  copy: [tests/lab/recovery/released/journal.tar.gz]
  # Only root's part of the run is left.
  setup: |
    tar -C / -xzpf /lab/journal.tar.gz
    sed -i '/"entry":"account"/d' /var/lib/converge/journal/*/log
    echo edited >/srv/old/setting
    touch /run/reboot-required
tasks:
  - converge_status: {}
