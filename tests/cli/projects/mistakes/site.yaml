- hosts: all
  strategy: fastest
  serial: some
  vars_files: [absent.yml]
  roles: [web]
  tasks:
    - coppy: {src: a, dest: /a}
    - file: {path: /a, state: directroy, onwer: root, recurse: perhaps}
    - lineinfile: {line: a}
    - include_vars: {file: group_vars/all.yml, dir: group_vars}
    - debug: {msg: "{{ a | defualt(1) }} {{ lookup('fiel', 'a') }}"}
      when: a is defnied
    - assert: {that: ["a | lenght"]}
    - command: "true"
      become: sometimes
      become_method: runas
      connection: winrm
      vars: {ansible_network_os: edgeos}
      notify: Restart wbe
    - include_tasks: "{{ item }}.yml"
      loop: [included, missing]
