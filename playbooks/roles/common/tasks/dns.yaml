- name: Look at /etc/resolv.conf
  ansible.builtin.stat:
    path: /etc/resolv.conf
  register: common_resolv_conf

- name: Add the fallback name server
  ansible.builtin.lineinfile:
    path: /etc/resolv.conf
    regexp: '^nameserver\s+{{ common_dns_fallback | regex_escape }}\s*$'
    line: nameserver {{ common_dns_fallback }}
    # In a container the file is a mount point, which cannot be replaced, only rewritten.
    unsafe_writes: true
  when: common_resolv_conf.stat.isreg | default(false)

- name: Leave a generated /etc/resolv.conf alone
  ansible.builtin.debug:
    msg: >-
      /etc/resolv.conf is not an ordinary file. Give {{ common_dns_fallback }} to whatever
      generates it, such as systemd-resolved.
  when: not common_resolv_conf.stat.isreg | default(false)
