- name: Look for Helm
  ansible.builtin.stat:
    path: "{{ cluster_helm_folder }}/installed"
  register: cluster_helm
  changed_when: ansible_check_mode and not cluster_helm.stat.exists

- name: Fetch and unpack Helm
  when: not cluster_helm.stat.exists and not ansible_check_mode
  block:
    - name: Make Helm's folder
      ansible.builtin.file:
        path: "{{ cluster_helm_folder }}"
        state: directory
        mode: "0755"

    - name: Fetch Helm
      ansible.builtin.get_url:
        url: "{{ cluster_helm_url }}"
        checksum: "{{ cluster_helm_checksum }}"
        dest: "{{ cluster_helm_folder }}/helm.tar.gz"
        mode: "0644"

    - name: Unpack Helm
      ansible.builtin.unarchive:
        src: "{{ cluster_helm_folder }}/helm.tar.gz"
        dest: "{{ cluster_helm_folder }}"
        remote_src: true
        owner: root
        group: root

    - name: Note that Helm is whole
      ansible.builtin.copy:
        content: ""
        dest: "{{ cluster_helm_folder }}/installed"
        mode: "0644"
