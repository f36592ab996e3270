# What the demo runs where there is no Docker: the files of the role `common`, in a folder for each host.
- name: Give every scratch folder the same base
  hosts: proxmox
  gather_facts: false
  vars:
    root: "{{ scratch }}/{{ inventory_hostname }}"
  tasks:
    - name: Make the folder
      ansible.builtin.file:
        path: "{{ root }}"
        state: directory
        mode: "0755"

    - name: Add the fallback name server
      ansible.builtin.lineinfile:
        path: "{{ root }}/resolv.conf"
        line: nameserver {{ common_dns_fallback }}
        create: true
        mode: "0644"

    - name: Name the time servers
      ansible.builtin.template:
        src: ../playbooks/roles/common/templates/common.sources.j2
        dest: "{{ root }}/common.sources"
        mode: "0644"
      notify: Announce the restart

  handlers:
    - name: Announce the restart
      ansible.builtin.debug:
        msg: A real host would restart chrony now.
