- hosts: all
  gather_facts: false
  tasks:
    - name: Load and unload
      community.general.modprobe: "{{ item }}"
      loop:
        - { name: br-netfilter, persistent: present }
        - { name: dummy, params: numdummies=2, persistent: present }
        - { name: brd, params: rd_nr=1 rd_size=1024, persistent: present }
        - { name: nbd, state: absent }
        - { name: veth, state: absent, persistent: absent }
        - { name: ext4 }
        - { name: char-major-10-200 }
      register: loaded

    - name: Fail
      community.general.modprobe: "{{ item }}"
      loop:
        - { name: no_such_module, persistent: present }
        - { name: ext4, state: absent }
      register: refused
      ignore_errors: true

    - name: Set values that a container cannot
      ansible.posix.sysctl: { name: "{{ item }}", value: 0, sysctl_file: /etc/sysctl.d/k8s.conf }
      loop: [vm.swappiness, net.bridge.bridge-nf-call-iptables]

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in loaded.results + refused.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        shown: [changed, failed, name, state, params, rc, stdout, stderr, msg]
      delegate_to: localhost
      check_mode: false
