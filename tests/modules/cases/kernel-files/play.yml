- hosts: all
  gather_facts: false
  tasks:
    - name: Edit files only
      ansible.posix.sysctl: "{{ item | combine({'reload': false, 'sysctl_file': '/srv/sysctl/' ~ item.sysctl_file}) }}"
      loop:
        - { sysctl_file: untidy.conf, name: a.one, value: 2 }
        - { sysctl_file: untidy.conf, name: a.gone, state: absent }
        - { sysctl_file: same.conf, name: a.same, value: "1  2" }
        - { sysctl_file: same.conf, name: a.dup, value: 2 }
        - { sysctl_file: twice.conf, name: a.dup, value: 1 }
        - { sysctl_file: new.conf, key: " a.flag ", val: true }
        - { sysctl_file: new.conf, name: a.word, value: "Off" }
        - { sysctl_file: new.conf, name: a.pipe, value: " |/bin/x $(y) 'z' " }
        - { sysctl_file: link.conf, name: a.two, value: 0 }
        - { sysctl_file: never.conf, name: a.one, state: absent }
      register: edited

    - name: Set the kernel's values
      ansible.posix.sysctl: "{{ item }}"
      loop:
        - { name: net.ipv4.tcp_syn_retries, value: 3 }
        - { name: net.ipv4.ip_local_port_range, value: 2000 50000 }
        - { name: net.ipv4.ip_default_ttl, value: 70, sysctl_file: /srv/sysctl/stale.conf }
        - { name: net.ipv4.tcp_fin_timeout, value: 33, sysctl_file: /srv/sysctl/set.conf, sysctl_set: true, reload: false }
        - { name: net.ipv4.tcp_keepalive_probes, value: 4, sysctl_file: /srv/sysctl/set.conf, reload: false }
        - { name: net.ipv4.no_such_key, value: 1, sysctl_file: /srv/sysctl/unknown.conf, ignoreerrors: true, sysctl_set: true }
        - { name: net.ipv4.tcp_retries1, state: absent }
      register: applied

    - name: Fail
      ansible.posix.sysctl: "{{ item }}"
      loop:
        - { name: net.ipv4.no_such_key, value: 1, sysctl_file: /srv/sysctl/unknown.conf }
        - { name: net.ipv4.tcp_retries2, value: many, sysctl_file: /srv/sysctl/refused.conf, sysctl_set: true }
        - { name: net.ipv4.tcp_retries2, value: many, sysctl_file: /srv/sysctl/invalid.conf, ignoreerrors: true }
        - { name: a.one }
        - { name: a.one, value: "" }
        - { name: "", value: 1 }
      register: refused
      ignore_errors: true

    - name: Blacklist
      community.general.kernel_blacklist: "{{ item }}"
      loop:
        - { name: spaced, blacklist_file: /etc/modprobe.d/old.conf }
        - { name: indented, blacklist_file: /etc/modprobe.d/old.conf }
        - { name: gone, state: absent, blacklist_file: /etc/modprobe.d/old.conf }
        - { name: a_b, blacklist_file: /etc/modprobe.d/old.conf }
      register: listed

    # Ansible makes a missing file even in check mode.
    - name: Blacklist in new files
      community.general.kernel_blacklist: "{{ item }}"
      loop:
        - { name: nouveau }
        - { name: nouveau, state: absent, blacklist_file: /etc/modprobe.d/empty.conf }
      when: not ansible_check_mode
      register: created

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in edited.results + applied.results + listed.results + created.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        shown: [changed, failed, msg, name, state, filename, lines, is_blacklisted, output]
      delegate_to: localhost
      check_mode: false
