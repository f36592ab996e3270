# A satellite must have exactly the controller's version, so no routine update may move one node ahead.
- name: Pin LINSTOR to {{ linstor_pinned_version }}
  ansible.builtin.template:
    src: pin.j2
    dest: /etc/apt/preferences.d/linstor
    mode: "0644"
