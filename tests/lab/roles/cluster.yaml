# Makes a lab's hosts a Proxmox 8 cluster of stand-ins, with Ceph, and an HA guest on each node.
- hosts: all
  gather_facts: false
  tasks:
    - command: /usr/local/lib/lab-vendors/node.sh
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
            nodelist {
            {% for host in groups.lab %}
              node {
                name: {{ host }}
                ring0_addr: {{ hostvars[host].ansible_host }}
              }
            {% endfor %}
            }
          stand-in/guests: |
            {% for host in groups.lab %}
            vm {{ 100 + loop.index }} {{ host }} ha
            {% endfor %}
    - shell: touch /etc/pve/stand-in/guests /etc/pve/stand-in/events
