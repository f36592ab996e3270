image: reference+cron+iptables+locales+ufw+e2fsprogs+kmod
setup: |
  for number in $(seq 0 49); do
    printf '[Service]\nExecStart=/bin/sleep infinity\n[Install]\nWantedBy=multi-user.target\n' >/etc/systemd/system/bench$number.service
  done
  systemctl daemon-reload
cases:
  systemd_service:
    size: 5
    reset: &no-units systemctl stop 'bench*'; rm -f /etc/systemd/system/*.wants/bench*; systemctl daemon-reload
    tasks: |
      - systemd_service: {name: "bench{{ item }}", state: started, enabled: true}
        loop: "{{ range(size) | list }}"
    programs: &units
      - for number in $(seq 0 $((SIZE - 1))); do systemctl -q enable bench$number; systemctl start bench$number; done
      - "true"

  service:
    size: 5
    reset: *no-units
    tasks: |
      - service: {name: "bench{{ item }}", state: started, enabled: true}
        loop: "{{ range(size) | list }}"
    programs: *units

  service_facts:
    size: 1
    tasks: |
      - service_facts:
        loop: "{{ range(size) | list }}"
    programs:
      - &list-units for number in $(seq $SIZE); do service --status-all 2>&1; systemctl list-units -t service --all; systemctl list-unit-files -t service; done
      - *list-units

  cron:
    size: 5
    reset: crontab -r || true
    tasks: |
      - cron: {name: "job {{ item }}", minute: "{{ item }}", job: /bin/true}
        loop: "{{ range(size) | list }}"

  iptables:
    size: 5
    reset: iptables -F INPUT
    tasks: |
      - iptables: {chain: INPUT, protocol: tcp, destination_port: "{{ 8000 + item }}", jump: ACCEPT}
        loop: "{{ range(size) | list }}"
    programs:
      - for port in $(seq $SIZE); do rule="INPUT -p tcp --dport $port -j ACCEPT"; iptables -C $rule 2>&1 || iptables -A $rule; done
      - for port in $(seq $SIZE); do iptables -C INPUT -p tcp --dport $port -j ACCEPT; done

  ufw:
    size: 2
    reset: ufw --force reset; rm /etc/ufw/*.rules.*
    tasks: |
      - community.general.ufw: {rule: allow, port: "{{ 8000 + item }}", proto: tcp}
        loop: "{{ range(size) | list }}"
    programs:
      - &allow for port in $(seq $SIZE); do ufw allow $port/tcp; done
      - *allow

  alternatives:
    size: 5
    reset: rm -f /var/lib/dpkg/alternatives/bench* /etc/alternatives/bench* /usr/local/bin/bench*
    tasks: |
      - community.general.alternatives: {name: "bench{{ item }}", link: "/usr/local/bin/bench{{ item }}", path: /bin/true}
        loop: "{{ range(size) | list }}"

  pamd:
    size: 5
    reset: seq -f 'auth required pam_bench%g.so' 0 $SIZE >/etc/pam.d/bench
    tasks: |
      - community.general.pamd: {name: bench, type: auth, control: required, module_path: "pam_bench{{ item }}.so", new_control: sufficient}
        loop: "{{ range(size) | list }}"

  hostname-and-timezone:
    size: 1
    reset: timedatectl set-timezone Etc/UTC
    tasks: |
      - community.general.timezone: {name: Europe/Berlin}
        loop: "{{ range(size) | list }}"
      - hostname: {name: "{{ inventory_hostname }}"}
        loop: "{{ range(size) | list }}"

  locale_gen:
    size: 1
    reset: sed -i 's/^\([a-z]\)/# \1/' /etc/locale.gen; rm -f /usr/lib/locale/locale-archive
    tasks: |
      - community.general.locale_gen: {name: en_GB.UTF-8}
        loop: "{{ range(size) | list }}"
    programs: ["echo 'en_GB.UTF-8 UTF-8' >>/etc/locale.gen; locale-gen", locale -a]

  sysctl:
    size: 5
    reset: rm -f /etc/sysctl.d/bench.conf
    tasks: |
      - ansible.posix.sysctl: {name: "net.ipv4.{{ item }}", value: "1060", sysctl_file: /etc/sysctl.d/bench.conf, sysctl_set: true}
        loop: "{{ (['tcp_keepalive_time', 'tcp_fin_timeout', 'tcp_keepalive_intvl', 'tcp_max_syn_backlog', 'icmp_ratelimit'] * size)[:size] }}"

  kernel_blacklist:
    size: 5
    reset: rm -f /etc/modprobe.d/blacklist-ansible.conf
    tasks: |
      - community.general.kernel_blacklist: {name: "bench{{ item }}"}
        loop: "{{ range(size) | list }}"

  mount:
    size: 5
    reset: umount /mnt/bench* || true; rm -rf /mnt/bench*; sed -i /bench/d /etc/fstab
    tasks: |
      - ansible.posix.mount: {path: "/mnt/bench{{ item }}", src: tmpfs, fstype: tmpfs, state: mounted}
        loop: "{{ range(size) | list }}"

  filesystem:
    size: 2
    reset: rm -f /srv/disk*; for number in $(seq $SIZE); do truncate -s 16M /srv/disk$number; done
    tasks: |
      - community.general.filesystem: {dev: "/srv/disk{{ item + 1 }}", fstype: ext4}
        loop: "{{ range(size) | list }}"
    programs:
      - for number in $(seq $SIZE); do blkid -p /srv/disk$number || mkfs.ext4 -q /srv/disk$number; done
      - for number in $(seq $SIZE); do blkid -p /srv/disk$number; done
