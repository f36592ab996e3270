# Makes a lab's hosts a Proxmox 8 cluster of stand-ins, with Ceph, and an HA guest on each node.
- hosts: all
  gather_facts: false
  tasks:
    - command: /usr/local/lib/lab-vendors/node.sh
    # Real Ansible would make these, which must not count as a change to the node.
    - shell: install --directory --mode 700 /root/.ansible /root/.ansible/tmp
    - copy:
        dest: /etc/pve/{{ item.key }}
        content: "{{ item.value }}"
      loop: "{{ files | dict2items }}"
      when: groups.lab | length > 1 or item.key == 'storage.cfg'
      run_once: true
      vars:
        files:
          ceph.conf: ""
          storage.cfg: "dir: local\n\tpath /var/lib/vz\n\nlvmthin: local-lvm\n\tthinpool data\n"
          corosync.conf: |
            totem {
              version: 2
              cluster_name: lab
              # Quick to form, and patient with a busy machine.
              transport: udpu
              token: 20000
            }
            quorum {
              provider: corosync_votequorum
            }
            system {
              sched_rr: no
            }
            nodelist {
            {% for host in groups.lab %}
              node {
                name: {{ host }}
                nodeid: {{ loop.index }}
                ring0_addr: {{ hostvars[host].ansible_host }}
              }
            {% endfor %}
            }
          stand-in/guests: |
            {% for host in groups.lab %}
            vm {{ 100 + loop.index }} {{ host }} ha web{{ loop.index }}
            {% endfor %}
    - shell: touch /etc/pve/stand-in/guests /etc/pve/stand-in/events
    - shell: cp /etc/pve/corosync.conf /etc/corosync && systemctl restart corosync
      when: groups.lab | length > 1
    - shell: "timeout 90 sh -c 'until pvecm status | grep -q \"^Nodes: *{{ groups.lab | length }}\"; do sleep 0.2; done'"
      when: groups.lab | length > 1
